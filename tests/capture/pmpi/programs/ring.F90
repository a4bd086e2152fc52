! The calls of the C case "ring", in whichever binding the build selects.
program ring
#if defined(BINDING_f08)
  use mpi_f08
#elif defined(BINDING_module)
  use mpi
#endif
  implicit none
#if defined(BINDING_f08)
  type(MPI_Request) :: request, three(3)
#else
#if defined(BINDING_header)
  include 'mpif.h'
#endif
  integer :: request, three(3)
#endif
  integer :: rank, ranks, error, i, done, count
  integer :: sent(10), received(10), total(1), tested(3), seen(3)

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  sent = 0
  call MPI_Irecv(received, 10, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &
                 request, error)
  call MPI_Send(sent, 5, MPI_INTEGER, mod(rank + 1, ranks), 7, MPI_COMM_WORLD, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  total = rank
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  do i = 1, 3
    call MPI_Irecv(received(i:i), 1, MPI_INTEGER, mod(rank + ranks - 1, ranks), i, &
                   MPI_COMM_WORLD, three(i), error)
  end do
  do i = 1, 3
    call MPI_Send(sent, 1, MPI_INTEGER, mod(rank + 1, ranks), i, MPI_COMM_WORLD, error)
  end do
  seen = 0
  done = 0
  do while (done < 3)
    call MPI_Testsome(3, three, count, tested, MPI_STATUSES_IGNORE, error)
    do i = 1, count
      if (tested(i) >= 1 .and. tested(i) <= 3) seen(tested(i)) = seen(tested(i)) + 1
    end do
    done = done + count
  end do
  call MPI_Barrier(MPI_COMM_WORLD, error)
  if (rank == 0) print '(a, i0, a, 3(1x, i0))', 'sum ', total(1), ' seen', seen
  call MPI_Finalize(error)
end program ring
