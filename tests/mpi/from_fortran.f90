! The MPI calls from Fortran: the bits of one device, and failures that reach every rank.
program from_fortran
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use mpi_f08
  use ulpzero
  use ulpzero_mpi
  implicit none

  integer, parameter :: nx = 13, ny = 37
  real(real64) :: t(nx, ny), running(nx, ny), expected, found, columns(nx, 2)
  real(real64), allocatable :: part(:, :)
  logical :: ocean(nx, ny)
  type(ulpzero_partition) :: cells, lines, spare
  integer(int64) :: offset, place
  integer :: rank, ranks, first, last, i, status
  character(len=200) :: message

  call MPI_Init()
  call ulpzero_initialize()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  t = reshape([(1 / real(1 + mod(7 * i, 97), real64), i = 1, nx * ny)], shape(t))
  t(5, 30) = 2
  ocean = t < 0.1_real64
  first = ny * rank / ranks + 1
  last = ny * (rank + 1) / ranks
  part = t(:, first:last)

  call ulpzero_partition_create(MPI_COMM_WORLD%MPI_VAL, size(part), cells, offset)
  if (offset /= nx * (first - 1)) error stop 'offset'
  call ulpzero_sum(t, expected)
  call ulpzero_mpi_sum(cells, part, found)
  if (found /= expected) error stop 'sum'
  call ulpzero_mpi_argmax(cells, part, place)
  if (place /= 5 + nx * 29) error stop 'argmax'
  call ulpzero_exact_sum(t, expected, mask=ocean, weights=t)
  call ulpzero_mpi_exact_sum(cells, part, found, mask=ocean(:, first:last), weights=part)
  if (found /= expected) error stop 'exact_sum'

  call ulpzero_partition_create(MPI_COMM_WORLD%MPI_VAL, last - first + 1, lines)
  call ulpzero_vector_norm(t, columns(:, 1), dim=2, ord=1.0_real64)
  call ulpzero_mpi_vector_norm(lines, part, columns(:, 2), dim=2, ord=1.0_real64)
  if (any(columns(:, 1) /= columns(:, 2))) error stop 'vector_norm'
  call ulpzero_cumulative_sum(t, running, dim=2)
  call ulpzero_mpi_cumulative_sum(lines, t(:, first:last), part, dim=2)
  if (any(part /= running(:, first:last))) error stop 'cumulative_sum'

  ! The module refuses the first of these, and the operator the second.
  call ulpzero_mpi_sum(lines, part, columns(:, 2), dim=merge(0, 2, rank == 0), stat=status, &
    errmsg=message)
  call expect('ulpzero_mpi_sum: on rank 0, dim is 0')
  call ulpzero_mpi_sum(lines, part, columns(:, 2), dim=merge(3, 2, rank == 0), stat=status, &
    errmsg=message)
  call expect('ulpzero_mpi_sum: on rank 0, dimension 3 is outside x')
  if (any(columns(:, 1) /= columns(:, 2))) error stop 'a failed call wrote'

  if (rank == 0) then
    call ulpzero_partition_create(MPI_COMM_WORLD%MPI_VAL, 1, lines, stat=status, errmsg=message)
    call expect('partition is in use')
  else
    call ulpzero_partition_create(MPI_COMM_WORLD%MPI_VAL, 1, spare, stat=status, errmsg=message)
    call expect('on rank 0')
  end if

  call ulpzero_partition_destroy(lines)
  call ulpzero_partition_destroy(cells)
  call ulpzero_finalize()
  call MPI_Finalize()

contains

  subroutine expect(words)
    character(len=*), intent(in) :: words
    if (status /= ulpzero_value_error .or. index(message, words) == 0) error stop message
  end subroutine

end program
