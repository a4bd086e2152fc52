#include "sim/mpi/collectives/trees.hpp"

namespace gapsim::collectives {

Tree line_shape(int size, int place) {
  Tree tree;
  tree.parent = place - 1;
  if (place + 1 < size) {
    tree.add_child(place + 1);
  }
  return tree;
}

Tree chains_shape(int size, int place) {
  const int chains = std::min(4, size - 1);
  Tree tree;
  for (int chain = 0, head = 1; chain < chains; ++chain) {
    const int end = head + (size - 1) / chains + (chain < (size - 1) % chains ? 1 : 0);
    if (place == 0) {
      tree.add_child(head);
    } else if (place < end) {
      tree = line_shape(end, place);
      tree.parent = place == head ? 0 : place - 1;
      break;
    }
    head = end;
  }
  return tree;
}

Tree binary_shape(int size, int place) {
  const int width = 1 << floor_log2(place + 1);  // Of this level, which starts at width - 1.
  Tree tree;
  if (place > 0) {
    tree.parent = place - (place - (width - 1) < width / 2 ? width / 2 : width);
  }
  for (const int child : {place + width, place + 2 * width}) {
    if (child < size) {
      tree.add_child(child);
    }
  }
  return tree;
}

Tree binomial_shape(int size, int place) {
  Tree tree;
  if (place > 0) {
    tree.parent = place & (place - 1);
  }
  for (int distance = 1; distance < binomial_span(size, place); distance *= 2) {
    tree.add_child(place + distance);
  }
  return tree;
}

Tree strided_binomial_shape(int size, int place) {
  const int nearest = 1 << (floor_log2(place) + 1);
  Tree tree;
  if (place > 0) {
    tree.parent = place - nearest / 2;
  }
  for (int distance = nearest; place + distance < size; distance *= 2) {
    tree.add_child(place + distance);
  }
  return tree;
}

Tree knomial_shape(int size, int place) {
  constexpr int radix = 4;
  int span = 1;
  while (span < size && group_start(place, span * radix) == place) {
    span *= radix;
  }
  Tree tree;
  if (place > 0) {
    tree.parent = group_start(place, span * radix);
  }
  for (int step = span / radix; step > 0; step /= radix) {
    for (int child = place + step; child < std::min(size, place + radix * step); child += step) {
      tree.add_child(child);
    }
  }
  return tree;
}

Tree rotated(const Collective& c, Shape shape) {
  Tree tree = shape(c.size, own_place(c));
  tree.renumber([&](int place) { return at_place(c, place); });
  return tree;
}

Tree swapped(const Collective& c, Shape shape, int root) {
  const auto swap = [root](int position) {
    return position == 0 || position == root ? root - position : position;
  };
  Tree tree = shape(c.size, swap(c.self));
  tree.renumber(swap);
  return tree;
}

void bcast_down(Schedule& s, const Tree& tree, const Segments& segments) {
  const std::int64_t number = segments.number();
  s.rounds(number, [&](int k) {
    if (!tree.is_root() && k == 0) {
      receive(s, tree.parent, segments[0]);
    }
    const bool more = !tree.is_root() && k + 1 < number;
    if (more) {
      s.irecv(tree.parent, segments[k + 1]);
    }
    for (const int child : tree.children()) {
      s.isend(child, segments[k]);
    }
    if (more || !tree.children().empty()) {
      s.wait();
    }
  });
}

void reduce_up(Schedule& s, const Tree& tree, const Segments& segments, std::size_t at_once) {
  const auto children = tree.children();
  const std::int64_t number = segments.number();
  const auto post = [&](std::size_t first, int segment) {
    for (const int child : children.subspan(first, std::min(at_once, children.size() - first))) {
      s.irecv(child, segments[segment]);
    }
  };
  s.rounds(number, [&](int k) {
    if (k == 0) {
      post(0, 0);
    }
    for (std::size_t first = 0; first < children.size(); first += at_once) {
      s.wait();
      // The next transfer is under way during the combining.
      if (first + at_once < children.size()) {
        post(first + at_once, k);
      } else if (k + 1 < number) {
        post(0, k + 1);
      }
      s.combine(segments[k] * std::min(at_once, children.size() - first));
    }
    if (!tree.is_root()) {
      s.send(tree.parent, segments[k]);
    }
  });
}

void forward_to_root(const Collective& c, Schedule& s, int holder) {
  s.rounds(holder == c.root ? 0 : 1, [&](int) {
    if (c.self == holder) {
      s.send(c.root, c.bytes);
    } else if (c.self == c.root) {
      receive(s, holder, c.bytes);
    }
  });
}

}  // namespace gapsim::collectives
