! The module means what Fortran's own intrinsics mean.
program meanings
  use, intrinsic :: ieee_arithmetic
  use, intrinsic :: iso_c_binding, only: c_bool
  use, intrinsic :: iso_fortran_env
  use ulpzero
  implicit none
  real(real64) :: x(4, 3, 2)  ! Distinct small integers, so that sums are exact in any order.
  integer :: i

  x = reshape([(mod(i * 7, 29) - 14, i = 1, 24)], shape(x))
  call math()  ! It needs no ulpzero_initialize.
  call ulpzero_initialize()
  call dimensions()
  call sections()
  call element_order()
  call logicals()
  call indices()
  call matrices()
  call images()
  call device_memory()
  call ulpzero_finalize()

contains

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop what
  end subroutine

  subroutine math()
    real(real64), volatile :: y(3), z(3)
    logical :: raised
    y = ulpzero_math_exp([0.3_real64, 1000.0_real64, -720.0_real64])
    call ieee_get_flag(ieee_overflow, raised)
    call check(y(2) > huge(y) .and. .not. raised, 'math raises no flag')
    call ieee_set_rounding_mode(ieee_up)
    call ieee_set_underflow_mode(.false.)
    z = ulpzero_math_exp([0.3_real64, 1000.0_real64, -720.0_real64])
    call check(all(transfer(y, [0_int64]) == transfer(z, [0_int64])), 'math ignores the mode')
    call check(all(ulpzero_math_hypot(3.0, [4.0, 0.0]) == [5, 3]), 'math is elemental')
  end subroutine

  subroutine dimensions()
    real(real64) :: plane(4, 2), line(3), shifted(4, 3, 2), longer(5, 3, 2)
    call ulpzero_sum(x, plane, dim=2)
    call check(all(plane == sum(x, dim=2)), 'sum')
    call ulpzero_max(x, line, dim=[1_int64, 3_int64])
    call check(all(line == maxval(maxval(x, 3), 1)), 'max')
    call ulpzero_subtract(x, x(:, 1, 1), shifted)
    call check(all(shifted == x - spread(spread(x(:, 1, 1), 2, 3), 3, 2)), 'broadcasting')
    call ulpzero_cumulative_sum(x, shifted)
    call check(all(shifted(4, :, :) == sum(x, dim=1)), 'a scan runs along the first dimension')
    call ulpzero_pad(x, longer, before=[1, 0, 0], mode='Wrap  ')
    call check(all(longer(1, :, :) == x(4, :, :)), 'pad')
  end subroutine

  subroutine sections()
    type particle
      real(real64) :: mass
      integer :: tag
    end type
    type(particle) :: particles(3)
    real(real64) :: y(0:7, -2:3), total, deep(2, 1, 2, 1, 2, 1, 3, 1)
    y = -1
    call ulpzero_multiply(x(4:1:-2, :, 2), 2, y(1:7:6, 3:-2:-2))
    call check(all(y(1:7:6, 3:-2:-2) == 2 * x(4:1:-2, :, 2)) .and. count(y /= -1) == 6, 'sections')
    particles = particle(0, 5)
    call ulpzero_copy(x(2, :, 1), particles%mass)
    call check(all(particles%mass == x(2, :, 1) .and. particles%tag == 5), 'components')
    deep = reshape(x, shape(deep))
    call ulpzero_sum(deep, total)
    call check(total == sum(x), 'rank 8')
    i = 4
    call ulpzero_sum(x(i:1, :, :), total)
    call check(total == 0, 'an empty section')
  end subroutine

  subroutine element_order()
    real(real32) :: y(37, 41), whole, flat, transposed
    call ulpzero_random_normal(y, seed=1)
    call ulpzero_sum(y, whole)
    call ulpzero_sum([y], flat)
    call ulpzero_sum(transpose(y), transposed)
    call check(whole == flat .and. whole /= transposed, 'sums follow the element order')
  end subroutine

  subroutine logicals()
    logical :: mask(4, 3, 2)
    logical(c_bool) :: small(4, 3, 2)
    real(real64) :: y(4, 3, 2), packed(24)
    integer(int64) :: n
    mask = reshape(transfer(-abs(nint(x)) - 1, [.true.]), shape(x))  ! As if never set.
    call ulpzero_greater(x, 0, mask)
    call check(all(transfer(mask, [0]) == transfer(x > 0, [0])), 'a default logical output')
    call ulpzero_logical_and(mask, .true., small)
    call check(all(logical(small) .eqv. mask), 'logicals of two kinds')
    call ulpzero_where(x > 0, x, 0.5, y)
    call check(all(y == merge(x, 0.5_real64, mask)), 'where')
    call ulpzero_compress(mask, x, packed, n)
    call check(n == count(mask) .and. all(packed(:n) == pack(x, mask)), 'compress')
  end subroutine

  subroutine indices()
    integer(int64) :: best(4, 2), found(3, 2), n, bins(3), many(3000)
    real(real64) :: columns(4, 2), gathered(3000), loss, ignored
    call ulpzero_argmax(x, best, dim=2)
    call check(all(best == maxloc(x, dim=2)), 'argmax')
    found = -7
    call ulpzero_nonzero(x == minval(x), found, n)
    call check(n == 1 .and. all(found(:, 1) == minloc(x)) .and. all(found(:, 2) == -7), 'nonzero')
    call ulpzero_take(x(:, :, 1), [3, 1], columns)
    call check(all(columns == x(:, [3, 1], 1)), 'take')
    call ulpzero_bincount([3, 1, 3], bins)
    call check(all(bins == [1, 0, 2]), 'bincount')
    many = [(mod(i * i, 3) + 1, i = 1, size(many))]
    call ulpzero_take(x(1, :, 1), many, gathered)
    call ulpzero_bincount(many, bins)
    call check(all(gathered == x(1, many, 1)) .and. all(bins == [1000, 2000, 0]), 'many indices')
    call ulpzero_searchsorted([10, 20], [5, 15, 25], bins)
    call check(all(bins == [1, 2, 3]), 'searchsorted')
    call ulpzero_nll_loss(x(:, :2, 1), [4, 1], loss, reduction='sum')
    call ulpzero_nll_loss(x(:, :2, 1), [4, -100], ignored)
    call check(loss == -x(4, 1, 1) - x(1, 2, 1) .and. ignored == -x(4, 1, 1), 'labels')
  end subroutine

  subroutine matrices()
    real(real64) :: b(3, 5), c(4, 5, 2), row(5), lower(4, 3, 2), product(2, 5)
    real(real64), target :: values(3)
    type(ulpzero_csr_matrix) :: sparse
    b = reshape([(i * i, i = 1, 15)], shape(b))
    call ulpzero_matmul(x, b, c, bias=x(:, 1, 1))
    call check(all(c(:, :, 2) == matmul(x(:, :, 2), b) + spread(x(:, 1, 1), 2, 5)), 'matmul')
    call ulpzero_matmul(x(1, :, 1), b, row)
    call check(all(row == matmul(x(1, :, 1), b)), 'a vector times a matrix')
    call ulpzero_tril(x, lower, k=-1)
    call check(lower(2, 1, 2) == x(2, 1, 2) .and. all(lower(2, 2:, :) == 0), 'tril')

    values = 0
    call ulpzero_csr_matrix_create([1, 3, 4], [3, 1, 2], values, 3, sparse)
    values = [2, 3, 4]
    call ulpzero_spmm_with_matrix(sparse, b, product)
    call check(all(product == matmul(reshape([3, 0, 0, 4, 2, 0], [2, 3]), b)), 'spmm')
    call ulpzero_csr_matrix_destroy(sparse)
  end subroutine

  subroutine images()
    real(real64) :: image(4, 3, 2, 1), edges(3, 3, 1, 1), pooled(2, 3, 2)
    integer :: at(2, 3, 2)
    image(:, :, :, 1) = x
    call ulpzero_conv2d(image, reshape([-1, 1, 0, 0] * 1.0_real64, [2, 1, 2, 1]), edges)
    call check(all(edges(:, :, 1, 1) == x(2:, :, 1) - x(:3, :, 1)), 'conv2d')
    call ulpzero_max_pool2d(x, pooled, kernel_size=[2, 1], indices=at)
    call check(all(pooled == max(x(1::2, :, :), x(2::2, :, :))), 'max_pool2d')
    call check(at(2, 3, 1) == findloc([x(:, :, 1)], pooled(2, 3, 1), 1), 'its indices')
  end subroutine

  subroutine device_memory()
    real(real64), pointer :: table(:, :, :), picked(:, :)
    integer, pointer :: which
    real(real64) :: back(4, 2)
    call ulpzero_allocate(table, shape(x), ulpzero_device)
    call ulpzero_allocate(picked, [4, 2], ulpzero_device)
    call ulpzero_allocate(which, [integer ::], ulpzero_device)
    call check(all(lbound(table) == 1 .and. ubound(table) == shape(x)), 'bounds')
    call ulpzero_transfer(x, table)
    call ulpzero_transfer(3, which)
    call ulpzero_take(table(4:1:-1, :, :), which, picked, dim=2, exec=ulpzero_device)
    call ulpzero_fence(ulpzero_device)
    call ulpzero_transfer(picked, back)
    call check(all(back == x(4:1:-1, 3, :)), 'on the device')
    call ulpzero_release(ulpzero_device)
    call ulpzero_deallocate(table)
    call check(.not. associated(table), 'deallocate')
  end subroutine

end program
