#pragma once

#include <lemon/network_simplex.h>
#include <lemon/static_graph.h>

#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

namespace muster::test {

struct TransportProblem {
  std::vector<std::uint32_t> supply;
  std::vector<std::uint32_t> demand;
  std::vector<std::int32_t> costs;
};

/// LEMON's network simplex. The graph and the solver's arrays are built once for a shape.
template <class Number>
class LemonOracle {
 public:
  using Graph = lemon::StaticDigraph;
  using Simplex = lemon::NetworkSimplex<Graph, Number, Number>;

  explicit LemonOracle(const TransportProblem& shape) {
    const int sources = static_cast<int>(shape.supply.size());
    const int nodes = sources + static_cast<int>(shape.demand.size());
    std::vector<std::pair<int, int>> arcs;
    for (int source = 0; source < sources; ++source) {
      for (int sink = sources; sink < nodes; ++sink) {
        arcs.emplace_back(source, sink);
      }
    }
    graph_.build(nodes, arcs.begin(), arcs.end());
    simplex_.emplace(graph_);
  }

  std::int64_t solve(const TransportProblem& problem,
                     Simplex::PivotRule rule = Simplex::BLOCK_SEARCH) {
    const bool surplus = std::reduce(problem.supply.begin(), problem.supply.end()) >
                         std::reduce(problem.demand.begin(), problem.demand.end());
    simplex_->costMap(View{problem}).supplyMap(View{problem});
    simplex_->supplyType(surplus ? Simplex::LEQ : Simplex::GEQ).run(rule);
    return simplex_->template totalCost<std::int64_t>();
  }

 private:
  struct View {
    const TransportProblem& problem;

    Number operator[](Graph::Arc arc) const { return problem.costs[Graph::index(arc)]; }
    Number operator[](Graph::Node node) const {
      const std::size_t at = Graph::index(node);
      const std::size_t sources = problem.supply.size();
      return at < sources ? Number(problem.supply[at]) : -Number(problem.demand[at - sources]);
    }
  };

  Graph graph_;
  std::optional<Simplex> simplex_;
};

}  // namespace muster::test
