#include "core/sequence/crf_trainer.hpp"

#include <cmath>
#include <utility>

#include "core/sequence/crf_perceptron.hpp"
#include "core/sequence/passes.hpp"

namespace pk {
namespace {

// -log likelihood + c2 · Σ weight²
class Likelihood {
  public:
    explicit Likelihood(const CrfParameters& layout)
        : layout_(layout),
          problem_(layout.problem),
          passes_{layout.size(), problem_.optimizer.jobs} {
        const std::size_t steps_per_shard = problem_.features.rows / std::max(passes_.jobs, 1) + 1;
        for (const auto sequence : layout.sequences) {
            if (sequence.first >= shards_.size() * steps_per_shard) shards_.emplace_back();
            shards_.back().sequences.push_back(sequence);
        }
    }

    // The inverse of a guess at each parameter's curvature near the optimum. The commoner a
    // feature, the surer its steps' tags become, and the less each adds.
    AlignedVector<float> step_sizes() const {
        return layout_.by_use([&](CrfParameters::Uses uses) {
            const double curvature = 0.3 * uses.squares * std::pow(std::max(uses.count, 1.0), -0.4);
            return static_cast<float>(1 / (curvature + 2 * problem_.c2 + 1e-3));
        });
    }

    // gradient = expected counts - observed counts + 2 · c2 · parameters
    double operator()(std::span<const float> parameters, std::span<float> gradient) {
        const Chain chain = layout_.chain(parameters.data());
        double loss = problem_.c2 * passes_.sum([decay = static_cast<float>(2 * problem_.c2),
                                                 weights = parameters.data(),
                                                 sums = gradient.data()](std::size_t i) PK_KERNEL {
            sums[i] = decay * weights[i];
            return weights[i] * weights[i];
        });
        parallel_for(shards_.size(), passes_.jobs, [&](std::size_t index) {
            Shard& shard = shards_[index];
            if (index > 0) shard.gradient.assign(gradient.size(), 0);
            add_shard(shard, chain, parameters.data(),
                      index > 0 ? shard.gradient.data() : gradient.data());
        });

        std::vector<double> expected(layout_.observed.size());
        for (const Shard& shard : shards_) {
            loss += shard.loss;
            for (std::size_t k = 0; k < expected.size(); ++k) expected[k] += shard.expected[k];
            if (shard.gradient.empty()) continue;
            passes_.sum([sums = gradient.data(), more = shard.gradient.data()](std::size_t i)
                            PK_KERNEL { return sums[i] += more[i]; });
        }
        for (std::size_t k = 0; k < expected.size(); ++k) {
            const std::size_t at = layout_.first_transition + k;
            loss -= layout_.observed[k] * parameters[at];
            gradient[at] += static_cast<float>(expected[k] - layout_.observed[k]);
        }
        return std::isfinite(loss) ? loss : INFINITY;
    }

  private:
    using Sequences = std::vector<CrfParameters::Sequence>;

    // A smaller problem is quick anyway, and may be asked to converge further than floats can.
    static constexpr std::size_t kStepsForFloats = 5'000;

    // One thread's share of the sequences, and its sums over them.
    struct Shard {
        Sequences sequences;
        AlignedVector<float> gradient;
        std::vector<double> expected;
        double loss = 0;
    };

    // Turns a sequence's marginals into its errors, and adds those to the gradient.
    template <class Real>
    void add_errors(CrfParameters::Sequence sequence, const Real* emissions, Real* errors,
                    std::size_t width, Shard& shard, float* gradient) const {
        const std::size_t labels = layout_.labels;
        for (std::size_t j = 0; j < labels; ++j) {
            shard.expected[layout_.edge(labels, j)] += errors[j];
            shard.expected[layout_.edge(j, labels)] += errors[(sequence.steps - 1) * width + j];
        }
        double score = 0;
        for (std::size_t t = 0; t < sequence.steps; ++t) {
            const std::size_t truth = t * width + problem_.tags[sequence.first + t];
            score += emissions[truth];
            errors[truth] -= 1;
        }
        shard.loss -= score;
        layout_.spread(sequence, errors, width, gradient);
    }

    // Leaves `pairs` at 0.
    template <class Real>
    void move_pairs(AlignedVector<Real>& pairs, std::size_t width, Shard& shard) const {
        for (std::size_t from = 0; from < layout_.labels; ++from) {
            for (std::size_t to = 0; to < layout_.labels; ++to) {
                shard.expected[layout_.edge(from, to)] +=
                    std::exchange(pairs[from * width + to], 0);
            }
        }
    }

    // Gives the sequences that floats cannot be trusted with.
    Sequences add_in_floats(Shard& shard, const FloatChain& chain, const float* weights,
                            float* gradient) const {
        constexpr std::size_t kSummedInFloats = 16;  // sequences
        const std::size_t width = chain.stride;
        AlignedVector<float> pairs(chain.labels * width);
        LatticeMemory<float> memory;
        Sequences left;
        std::size_t count = 0;
        for (const auto sequence : shard.sequences) {
            poll_interrupt();
            float* emissions = memory.emissions.take(sequence.steps * width).data();
            float* errors = memory.marginals.take(sequence.steps * width).data();
            layout_.score(sequence, weights, emissions, width, gradient);
            const double log_z =
                chain.forward_backward({emissions, sequence.steps}, memory, errors, pairs.data());
            if (!std::isfinite(log_z)) {
                left.push_back(sequence);
                continue;
            }
            shard.loss += log_z;
            add_errors(sequence, emissions, errors, width, shard, gradient);
            if (++count % kSummedInFloats == 0) move_pairs(pairs, width, shard);
        }
        move_pairs(pairs, width, shard);
        return left;
    }

    void add_shard(Shard& shard, const Chain& chain, const float* weights, float* gradient) const {
        shard.expected.assign(layout_.observed.size(), 0);
        shard.loss = 0;
        const bool repays_floats = chain.labels > 4 && problem_.features.rows >= kStepsForFloats;
        const auto floats = repays_floats ? FloatChain::of(chain) : std::nullopt;
        const Sequences left =
            floats ? add_in_floats(shard, *floats, weights, gradient) : Sequences{};

        AlignedVector<double> pairs(chain.labels * chain.stride);
        Lattice lattice(chain);
        for (const auto sequence : floats ? left : shard.sequences) {
            poll_interrupt();
            double* emissions = lattice.emission_rows(sequence.steps);
            double* errors = lattice.marginal_rows(sequence.steps);
            layout_.score(sequence, weights, emissions, chain.stride, gradient);
            shard.loss +=
                lattice.forward_backward({emissions, sequence.steps}, errors, pairs.data());
            add_errors(sequence, emissions, errors, chain.stride, shard, gradient);
        }
        move_pairs(pairs, chain.stride, shard);
    }

    const CrfParameters& layout_;
    const CrfProblem& problem_;
    Passes passes_;
    std::vector<Shard> shards_;
};

void validate(const CrfProblem& problem) {
    require(problem.features.rows > 0, "there is nothing to train on");
    require(problem.optimizer.c1 >= 0 && std::isfinite(problem.optimizer.c1),
            "c1 must be finite and not negative");
    require(problem.c2 >= 0 && std::isfinite(problem.c2), "c2 must be finite and not negative");
    require(problem.optimizer.memory > 0, "the optimiser must remember at least one step");
    problem.features.validate();
    if (problem.pairs.starts == nullptr) return;
    problem.pairs.validate();
    require(problem.pairs.rows == problem.features.width && problem.pairs.width == problem.labels,
            "pairs must have the shape (features, labels)");
}

}  // namespace

void train_crf(const CrfProblem& problem, float* weights, double* transitions) {
    validate(problem);
    const CrfParameters layout(problem);
    const auto report = [&](const Iteration& iteration) {
        if (problem.progress != nullptr && problem.progress(problem.context, iteration)) {
            throw Interrupted();
        }
    };
    AlignedVector<float> best;
    if (problem.perceptron) {
        best = train_perceptron(layout, report);
    } else {
        Likelihood likelihood(layout);
        best = minimize(std::ref(likelihood), likelihood.step_sizes(), problem.optimizer, report);
    }
    layout.unpack(best.data(), weights, transitions);
}

}  // namespace pk
