! For the program that write_programs.py writes in Fortran. digest.h is its twin.
module digest
  use, intrinsic :: iso_fortran_env
  implicit none
  integer(int8), parameter :: bytes(1) = 0  ! A mold for transfer.
  integer(int64), private :: state = 0
contains
  subroutine absorb(data)
    integer(int8), intent(in) :: data(:)
    integer :: i
    do i = 1, size(data)
      state = mod(state * 257 + modulo(int(data(i)), 256), 2_int64**53 - 111)
    end do
  end subroutine

  ! As C's bools. A logical with any other bit set gives neither 0 nor 1.
  function bytes_of_logicals(values) result(data)
    logical, intent(in) :: values(:)
    integer(int8) :: data(size(values))
    data = int(min(abs(transfer(values, [0])), 2), int8)
  end function

  subroutine print_digest(name)
    character(*), intent(in) :: name
    print '(a, 1x, i0)', name, state
    state = 0
  end subroutine
end module
