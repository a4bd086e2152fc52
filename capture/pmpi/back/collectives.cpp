// Each handler reads only the arguments that the standard calls significant at this rank: the rest
// may be anything.

#include "capture/pmpi/back/handlers.hpp"
#include "capture/pmpi/back/sizes.hpp"
#include "capture/pmpi/back/underway.hpp"

namespace gapsim::pmpi {
namespace {

/// The record of a collective, while a handler fills it in from the arguments at given positions.
class Collective {
 public:
  Collective(const Invocation& call, Context& context)
      : call_{call}, started_{call.record(), &context}, values_{session->scratch().values} {
    started_.call.communicator = context.communicator.id;
    values_.clear();
  }

  [[nodiscard]] const Context& context() const { return *started_.context; }
  [[nodiscard]] bool is_root() const { return started_.call.peer == session->world.rank; }

  /// False for those in the root's group of an intercommunicator that take no part.
  bool root_at(std::size_t position) {
    const int root = call_.at<int>(position);
    const bool is_self = context().is_inter() && root == MPI_ROOT;
    started_.call.peer = is_self ? session->world.rank : context().peer(root);
    return started_.call.peer != no_rank;
  }

  bool in_place_at(std::size_t position) {
    const bool in_place = !context().is_inter() && call_.at<void*>(position) == MPI_IN_PLACE;
    flag(in_place ? Flag::in_place : Flag::none);
    return in_place;
  }

  void operator_at(std::size_t position) {
    int commutes = 1;
    if (const auto op = call_.at<MPI_Op>(position); op != MPI_OP_NULL && op != MPI_SUM) {
      PMPI_Op_commutative(op, &commutes);
    }
    flag(commutes != 0 ? Flag::none : Flag::non_commutative);
  }

  /// A count, followed by its type.
  void block_at(std::size_t position) {
    const auto [count, type] = call_.arguments<Count, MPI_Datatype>(position);
    if (count.value > 0) {
      started_.call.bytes = Bytes(count.value * element(type));
    }
  }

  void blocks_at(std::size_t counts_position, std::size_t type_position, std::size_t number) {
    const auto counts = call_.at<Counts>(counts_position);
    const std::int64_t size = element(call_.at<MPI_Datatype>(type_position));
    for (std::size_t i = 0; i < number; ++i) {
      values_.push_back(counts[i].value * size);
    }
  }
  /// Counts, displacements and a type, with a block for each peer.
  void blocks_at(std::size_t position) {
    blocks_at(position, position + 2, context().peers().size());
  }
  /// Counts, displacements and types.
  void typed_blocks_at(std::size_t position) {
    for (std::size_t i = 0; i < context().peers().size(); ++i) {
      values_.push_back(typed_block(position, i));
    }
  }
  [[nodiscard]] std::int64_t typed_block(std::size_t position, std::size_t index) const {
    const auto [counts, offsets, types] = call_.arguments<Counts, Skip, MPI_Datatype*>(position);
    return size_of(counts[index], types[index]);
  }

  void own_block_from_values() {
    started_.call.bytes = context().is_inter() ? 0_B : Bytes(values_[context().position]);
  }

  /// `size` gives the bytes for the destination of each index.
  template <class Size>
  void edges(Size size) {
    const Neighbors& neighbors = context().neighbors;
    values_.push_back(std::ssize(neighbors.destinations));
    for (std::size_t i = 0; i < neighbors.destinations.size(); ++i) {
      values_.push_back(neighbors.destinations[i]);
      values_.push_back(neighbors.destinations[i] == no_rank ? 0 : size(i));
    }
    values_.insert(values_.end(), neighbors.sources.begin(), neighbors.sources.end());
  }

  Started& described() {
    started_.call.values = values_;
    return started_;
  }

 private:
  void flag(Flag added) { started_.call.flags = started_.call.flags | added; }
  std::int64_t element(MPI_Datatype type) {
    const std::int64_t size = size_of(type);
    started_.call.element_size = std::max<std::int64_t>(size, 1);
    return size;
  }

  const Invocation& call_;
  Started started_;
  std::vector<std::int64_t>& values_;
};

/// The communicator is the last argument, but for those that the call's form adds.
template <class Describe>
void collective(Invocation& call, Describe describe) {
  const std::size_t added = static_cast<std::size_t>(call.form());
  Context* context = context_of(call, call.last<MPI_Comm>(added));
  if (context == nullptr) {
    return handlers::unmodelled(call);
  }
  Collective record{call, *context};
  describe(record);
  perform(call, record.described());
}

}  // namespace

void handlers::barrier(Invocation& call) {
  collective(call, [](Collective&) {});
}

// buffer, count, type, root
void handlers::bcast(Invocation& call) {
  collective(call, [](Collective& record) {
    if (record.root_at(3)) {
      record.block_at(1);
    }
  });
}

// sent, count, type, received, count, type, root
void handlers::gather(Invocation& call) {
  collective(call, [](Collective& record) {
    if (record.root_at(6)) {
      record.in_place_at(0);
      record.block_at(record.is_root() ? 4 : 1);
    }
  });
}

void handlers::scatter(Invocation& call) {
  collective(call, [](Collective& record) {
    if (record.root_at(6)) {
      record.in_place_at(3);
      record.block_at(record.is_root() ? 1 : 4);
    }
  });
}

// sent, count, type, received, counts, displacements, type, root
void handlers::gatherv(Invocation& call) {
  collective(call, [](Collective& record) {
    if (record.root_at(7) && record.is_root()) {
      record.in_place_at(0);
      record.blocks_at(4);
      record.own_block_from_values();
    } else if (record.root_at(7)) {
      record.block_at(1);
    }
  });
}

// sent, counts, displacements, type, received, count, type, root
void handlers::scatterv(Invocation& call) {
  collective(call, [](Collective& record) {
    if (record.root_at(7) && record.is_root()) {
      record.in_place_at(4);
      record.blocks_at(1);
      record.own_block_from_values();
    } else if (record.root_at(7)) {
      record.block_at(5);
    }
  });
}

// sent, count, type, received, count, type
void handlers::all_to_all(Invocation& call) {
  collective(call, [](Collective& record) { record.block_at(record.in_place_at(0) ? 4 : 1); });
}

// sent, count, type, received, counts, displacements, type
void handlers::allgatherv(Invocation& call) {
  collective(call, [](Collective& record) {
    record.blocks_at(4);
    if (record.in_place_at(0)) {
      record.own_block_from_values();
    } else {
      record.block_at(1);
    }
  });
}

// sent, counts, displacements, type, received, counts, displacements, type
void handlers::alltoallv(Invocation& call) {
  collective(call, [](Collective& record) {
    record.blocks_at(record.in_place_at(0) ? 5 : 1);
    record.blocks_at(5);
  });
}

void handlers::alltoallw(Invocation& call) {
  collective(call, [](Collective& record) {
    record.typed_blocks_at(record.in_place_at(0) ? 5 : 1);
    record.typed_blocks_at(5);
  });
}

// sent, received, count, type, operator, root
void handlers::reduce(Invocation& call) {
  collective(call, [](Collective& record) {
    if (record.root_at(5)) {
      record.in_place_at(0);
      record.block_at(2);
      record.operator_at(4);
    }
  });
}

void handlers::reduce_for_all(Invocation& call) {
  collective(call, [](Collective& record) {
    record.in_place_at(0);
    record.block_at(2);
    record.operator_at(4);
  });
}

// sent, received, counts, type, operator
void handlers::reduce_scatter(Invocation& call) {
  collective(call, [](Collective& record) {
    record.in_place_at(0);
    record.blocks_at(2, 3, record.context().communicator.members.size());
    record.operator_at(4);
  });
}

void handlers::neighbor_same(Invocation& call) {
  collective(call, [&](Collective& record) {
    record.edges([&](std::size_t) { return size_of(call.at<Count>(1), call.at<MPI_Datatype>(2)); });
  });
}

void handlers::neighbor_alltoallv(Invocation& call) {
  collective(call, [&](Collective& record) {
    record.edges(
        [&](std::size_t i) { return size_of(call.at<Counts>(1)[i], call.at<MPI_Datatype>(3)); });
  });
}

void handlers::neighbor_alltoallw(Invocation& call) {
  collective(call, [](Collective& record) {
    record.edges([&](std::size_t i) { return record.typed_block(1, i); });
  });
}

}  // namespace gapsim::pmpi
