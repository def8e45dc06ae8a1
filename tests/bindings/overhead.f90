! The Fortran calls that overhead.cpp times.
module overhead
  use, intrinsic :: iso_c_binding
  use ulpzero
  implicit none
contains
  subroutine add_in_fortran(x, y) bind(c)
    real(c_float) :: x(4, 4), y(4, 4)
    call ulpzero_add(x, x, y)
  end subroutine

  subroutine sum_in_fortran(x, y) bind(c)
    real(c_float) :: x(4, 4), y(4)
    call ulpzero_sum(x, y, dim=1)
  end subroutine

  subroutine take_in_fortran(x, indices, y) bind(c)
    real(c_float) :: x(4, 4), y(4, 4)
    integer(c_int) :: indices(4)
    call ulpzero_take(x, indices, y)
  end subroutine
end module
