#include <algorithm>
#include <functional>

#include "sim/fit/statistics.hpp"
#include "sim/fit/transport_fit.hpp"

namespace gapsim::fit {
namespace {

void add_errors(std::vector<double>& errors, std::span<const Point> measured,
                const std::function<Duration(Bytes)>& model) {
  for (const Point& point : measured) {
    if (point.y > 0) {
      errors.push_back(std::abs(to_seconds(model(to_bytes(point.x))) / point.y - 1));
    }
  }
}

std::optional<double> median_error(const Curve& measured, Bytes limit,
                                   const std::function<Duration(Bytes)>& model) {
  std::vector<double> errors;
  add_errors(errors, between(measured, 0, to_number(limit)), model);
  return errors.empty() ? std::nullopt : std::optional{median(errors)};
}

double held_out_error(const Timings& timings, const Behaviour& behaviour) {
  std::vector<double> errors;
  for (const std::size_t parity : {0U, 1U}) {
    Timings half = timings;
    const Curve left_out = half.leave_out_sizes(parity);
    const Transport fitted = fit_transport(half, behaviour);
    add_errors(errors, left_out, [&](Bytes size) { return fitted.one_way_time(size); });
  }
  return median(errors);
}

double scatter(const Timings& timings) {
  const Curve lone = timings.one_way();
  std::vector<double> ratios;
  for (const Sample& sample : timings.of(Experiment::round_trip)) {
    ratios.push_back(sample.seconds / 2 / interpolate(lone, static_cast<double>(sample.bytes)));
  }
  return quantile(ratios, 0.75) - quantile(ratios, 0.25);
}

}  // namespace

Duration train_pace(const Transport& transport, Bytes size) {
  const MessageCost cost = transport.cost(size);
  return std::max({cost.isend_overhead, cost.gap, cost.receive_overhead});
}

FitQuality judge_fit(const Timings& timings, const Behaviour& behaviour,
                     const Transport& transport) {
  const Bytes eager = transport.eager_limit;
  return {.round_trip = held_out_error(timings, behaviour),
          .send_overhead = median_error(
              timings.by_size(Experiment::send), std::min(eager, transport.inline_limit),
              [&](Bytes size) { return transport.cost(size).send_overhead; }),
          .receive_overhead =
              median_error(timings.by_size(Experiment::receive), eager,
                           [&](Bytes size) { return transport.cost(size).receive_overhead; }),
          .train = median_error(timings.gaps(), eager,
                                [&](Bytes size) { return train_pace(transport, size); }),
          .scatter = scatter(timings)};
}

}  // namespace gapsim::fit
