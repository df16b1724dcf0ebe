! Writes out the unit that has this file open, if any has.
subroutine isomer_flush_file(path)
  implicit none
  character(*), intent(in) :: path
  logical :: is_open
  integer :: unit, status
  inquire (file=path, opened=is_open, number=unit, iostat=status)
  if (status == 0 .and. is_open) flush (unit, iostat=status)
end subroutine
