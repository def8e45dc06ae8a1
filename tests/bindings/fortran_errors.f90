! Bad input sets stat= and errmsg=, in Fortran's terms. With an argument, it fails with neither.
program errors
  use, intrinsic :: iso_fortran_env
  use ulpzero
  implicit none
  real(real64) :: x(4, 3) = 1, pair(4, 2) = -1, line(3) = -1, total = -1
  integer :: s, failures = 0
  character(200) :: m

  call ulpzero_sum(x, total, stat=s, errmsg=m)
  call expect(ulpzero_device_error, 'call between ulpzero_initialize and ulpzero_finalize')
  call ulpzero_initialize()
  if (command_argument_count() > 0) then
    print *, 'before'
    call ulpzero_sum(x, total, dim=0)
    print *, 'after'
  end if
  call arguments()
  call shapes()
  call indices()
  call handles_and_memory()
  if (any(pair /= -1) .or. any(line /= -1) .or. total /= -1) error stop 'an output has changed'

  call ulpzero_sum(x, line, stat=s, errmsg=m(:7))
  if (m /= 'ulpzero') error stop 'a short errmsg is cut'
  call ulpzero_sum(x, total, stat=s, errmsg=m)
  if (s /= ulpzero_ok .or. m /= 'ulpzero' .or. total /= 12) error stop 'success leaves errmsg alone'
  call ulpzero_finalize()
  if (failures > 0) error stop

contains

  subroutine expect(status, words)
    integer, intent(in) :: status
    character(*), intent(in) :: words
    if (s /= status .or. index(m, words) == 0) then
      print '(a, i0, 1x, a / a, i0, 1x, a)', 'expected ', status, words, 'got      ', s, trim(m)
      failures = failures + 1
    end if
    m = ''
  end subroutine

  subroutine assumed_size(y)
    real(real64), intent(in) :: y(*)
    call ulpzero_sum(y, total, stat=s, errmsg=m)
  end subroutine

  subroutine arguments()
    real(real64) :: deep(1, 1, 1, 1, 1, 1, 1, 1, 1) = 0
    call ulpzero_sum([(1.0, 2.0)], total, stat=s, errmsg=m)
    call expect(ulpzero_type_error, 'x must be real32, real64, int32, int64 or logical')
    call ulpzero_sum([1.0], total, stat=s, errmsg=m)
    call expect(ulpzero_type_error, 'out is real64 but must be real32')
    call ulpzero_sum(deep, total, stat=s, errmsg=m)
    call expect(ulpzero_value_error, 'x has rank 9')
    call assumed_size(x)
    call expect(ulpzero_value_error, 'x has an assumed size')
    call ulpzero_sum(x, line, dim=1.0, stat=s, errmsg=m)
    call expect(ulpzero_type_error, 'dim must be an integer or a vector of them')
    call ulpzero_sum(x, line, dim=[1, 2, 3, 4, 5, 6, 7, 8, 9], stat=s, errmsg=m)
    call expect(ulpzero_value_error, 'dim must be at most 8 long')
    call ulpzero_sum(x, line, keepdims=1, stat=s, errmsg=m)
    call expect(ulpzero_type_error, 'keepdims must be a logical scalar')
    call ulpzero_fill([1.0], line, stat=s, errmsg=m)
    call expect(ulpzero_type_error, 'value must be a scalar')
    call ulpzero_mse_loss(x, x, total, reduction='avg', stat=s, errmsg=m)
    call expect(ulpzero_value_error, "reduction is 'avg' but must be one of 'none', 'sum', 'mean'")
    call ulpzero_sum(x, total, exec=5, stat=s, errmsg=m)
    call expect(ulpzero_value_error, 'exec is 5')
  end subroutine

  subroutine shapes()
    call ulpzero_softmax(x, pair, stat=s, errmsg=m)
    call expect(ulpzero_value_error, 'out has shape (4, 2) but must have shape (4, 3)')
    call ulpzero_softmax(x, pair, dim=-1, stat=s, errmsg=m)
    call expect(ulpzero_value_error, 'dim is -1 but must be from 1 to the rank')
    call ulpzero_sum(x, line, dim=3, stat=s, errmsg=m)
    call expect(ulpzero_value_error, 'dimension 3 is outside x, which has rank 2 and shape (4, 3)')
    call ulpzero_sum(x, total, dim=[1, 2, 2], stat=s, errmsg=m)
    call expect(ulpzero_value_error, 'dimension 2 is repeated in (1, 2, 2)')
    call ulpzero_concat(x, x(:2, :), pair, stat=s, errmsg=m)
    call expect(ulpzero_value_error, &
      'part 2 has shape (2, 3) and part 1 has shape (4, 3), but they may differ only on ' // &
      'dimension 2')
    call ulpzero_matmul(x, x(:2, :2), pair, stat=s, errmsg=m)
    call expect(ulpzero_value_error, 'b has shape (2, 2) and a has shape (4, 3), whose inner sizes')
    call ulpzero_spmm([1, 2], [1], [1.0_real64], x, pair, stat=s, errmsg=m)
    call expect(ulpzero_value_error, 'has shape (4, 2) but must have shape (1, 3)')
    call ulpzero_avg_pool2d(reshape(x, [4, 3, 1]), pair, kernel_size=[1, 4], stat=s, errmsg=m)
    call expect(ulpzero_value_error, 'is larger than dimension 2 of x, which has shape (4, 3, 1)')
  end subroutine

  subroutine indices()
    integer(int64) :: bins(3)
    integer :: sparse(4) = [1, -huge(1), 0, 2]
    real(real64) :: image(4, 2, 1)
    call ulpzero_take(x, [1, 4], pair, stat=s, errmsg=m)
    call expect(ulpzero_index_error, 'index 4 at position 2 is outside dimension 2 of length 3')
    call ulpzero_take(x, [0, 1], pair, stat=s, errmsg=m)
    call expect(ulpzero_index_error, 'index below 1 at position 1')
    call ulpzero_take(x, [1_int64, -huge(1_int64)], pair, stat=s, errmsg=m)
    call expect(ulpzero_index_error, 'index below 1 at position 2')
    call ulpzero_take(x, sparse(1::2), pair, stat=s, errmsg=m)
    call expect(ulpzero_index_error, 'index below 1 at position 2')
    call ulpzero_take(x, sparse(2::2), pair, stat=s, errmsg=m)
    call expect(ulpzero_index_error, 'index below 1 at position 1')
    call ulpzero_index_add(x(:2, 1), [1, 4], line, stat=s, errmsg=m)
    call expect(ulpzero_index_error, 'index 4 at position 2 is outside dimension 1 of length 3')
    call ulpzero_take(x, [1.0, 2.0], pair, stat=s, errmsg=m)
    call expect(ulpzero_type_error, 'indices must be int32 or int64')
    call ulpzero_cross_entropy(x, [1, 4, 0], total, stat=s, errmsg=m)
    call expect(ulpzero_index_error, &
      'label 0 at position 3 is not one of 4 classes, nor ignore_index -100')
    call ulpzero_bincount([1, 0], bins, stat=s, errmsg=m)
    call expect(ulpzero_index_error, 'x has 0 at position 2, which is outside the 3 bins')
    call ulpzero_segment_sum(x, [1, 2, 5], pair, stat=s, errmsg=m)
    call expect(ulpzero_index_error, 'offset 5 at position 3 is outside [1, 4]')
    call ulpzero_segment_sum(x, [1, 3, 2], pair, stat=s, errmsg=m)
    call expect(ulpzero_index_error, 'offset 2 at position 3 is below the one before it, 3')
    call ulpzero_spmv([1, 2, 2, 2], [0], [1.0_real64], x(:, 1), line, stat=s, errmsg=m)
    call expect(ulpzero_index_error, 'column 0 at position 1 is outside a matrix of width 4')
    call ulpzero_max_pool2d_gradient(reshape(x, [2, 1, 1]), reshape([1, 2], [2, 1, 1]), image, &
      kernel_size=2, stat=s, errmsg=m)
    call expect(ulpzero_index_error, 'index 2 at position 2 is outside window (2, 1) of an image')
  end subroutine

  subroutine handles_and_memory()
    type(ulpzero_index_plan) :: plan
    real(real64), pointer :: y(:) => null()
    call ulpzero_index_plan_create([1, 2], 3, plan)
    call ulpzero_index_plan_create([1, 2], 3, plan, stat=s, errmsg=m)
    call expect(ulpzero_value_error, 'plan is in use')
    call ulpzero_index_plan_destroy(plan)
    call ulpzero_take_with_plan(x, plan, pair, stat=s, errmsg=m)
    call expect(ulpzero_value_error, 'plan is empty')
    call ulpzero_allocate(y, 2_int64**57, ulpzero_device, stat=s, errmsg=m)
    call expect(ulpzero_memory_error, 'ulpzero_allocate: cannot allocate')
    call ulpzero_allocate(y, huge(1_int64), ulpzero_device, stat=s, errmsg=m)
    call expect(ulpzero_memory_error, 'shape overflows')
    call ulpzero_allocate(y, [2, 2], ulpzero_device, stat=s, errmsg=m)
    call expect(ulpzero_value_error, 'shape has 2 extents but array has rank 1')
    call ulpzero_deallocate(y, stat=s, errmsg=m)
    call expect(ulpzero_value_error, 'array is not associated')
    call ulpzero_transfer(x(1, :), line, stat=s, errmsg=m)
    call expect(ulpzero_value_error, 'from must be contiguous')
    call ulpzero_transfer(x, pair, stat=s, errmsg=m)
    call expect(ulpzero_value_error, 'from has 96 bytes but to has 64')
    call ulpzero_transfer(1_int64, total, stat=s, errmsg=m)
    call expect(ulpzero_type_error, 'one type and kind')
  end subroutine

end program
