! The norms of a million random vectors, and their sum, on the GPU if the build has one. Every
! device prints the same digits, and so does norm.c.
program norm
  use ulpzero
  implicit none
  integer, parameter :: n = 1000000
  real, pointer :: v(:, :), speed(:), total(:)
  real :: result

  call ulpzero_initialize()
  call ulpzero_allocate(v, [3, n], ulpzero_device)
  call ulpzero_allocate(speed, [n], ulpzero_device)
  call ulpzero_allocate(total, [1], ulpzero_device)

  call ulpzero_random_normal(v, seed=42, exec=ulpzero_device)
  call ulpzero_vector_norm(v, speed, dim=1, exec=ulpzero_device)  ! speed = norm2(v, dim=1)
  call ulpzero_sum(speed, total(1), exec=ulpzero_device)          ! total(1) = sum(speed)

  call ulpzero_transfer(total, result)
  print '(f0.3)', result
  call ulpzero_finalize()  ! It frees the arrays too.
end program
