#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/operations/operation.hpp"

namespace isomer::mpi {
namespace {

template <class Count>
void create_operation(void (*function)(void*, void*, Count*, MPI_Datatype*), int commutative,
                      MPI_Op* op) {
  MPI_Op& given = required(op, "op");
  required(function, "user_fn");
  const auto apply = [function](void* left, void* right, MPI_Count count, MPI_Datatype type) {
    auto length = static_cast<Count>(count);
    function(left, right, &length, &type);
  };
  given = give_handle(
      *make_object<UserOperation>(apply, std::numeric_limits<Count>::max(), commutative != 0));
}

bool is_commutative(MPI_Op op) {
  if (predefined_name_of(op) != nullptr) return builtin_of(op).has_value();
  return user_operation_of(op).is_commutative();
}

}  // namespace

ISOMER_MPI_CALL(Op_create, (MPI_User_function * function, int commutative, MPI_Op* op), no_handle,
                { create_operation(function, commutative, op); })

ISOMER_MPI_CALL(Op_create_c, (MPI_User_function_c * function, int commutative, MPI_Op* op),
                no_handle, { create_operation(function, commutative, op); })

ISOMER_MPI_CALL(Op_free, (MPI_Op * op), no_handle, {
  user_operation_of(required(op, "op")).drop_handle();
  *op = MPI_OP_NULL;
})

ISOMER_MPI_CALL(Op_commutative, (MPI_Op op, int* commutative), no_handle,
                { required(commutative, "commute") = is_commutative(op); })

}  // namespace isomer::mpi
