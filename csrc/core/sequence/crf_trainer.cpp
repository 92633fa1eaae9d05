#include "core/sequence/crf_trainer.hpp"

#include "core/common/threads.hpp"
#include "core/sequence/lattice.hpp"

namespace pk {
namespace {

// The parameters are one padded row of label weights for each feature, then the transitions.
class Likelihood {
  public:
    explicit Likelihood(const CrfProblem& problem)
        : problem_(problem),
          labels_(problem.labels),
          stride_(round_up(labels_, 4)),
          observed_((labels_ + 1) * (labels_ + 1)) {
        const std::size_t steps_per_shard = problem.features.rows / std::max(problem.jobs, 1) + 1;
        std::size_t first = 0;
        for (const std::int64_t length : std::span(problem.lengths.values, problem.lengths.count)) {
            if (length == 0) continue;
            if (first >= shards_.size() * steps_per_shard) shards_.emplace_back();
            shards_.back().sequences.push_back({first, static_cast<std::size_t>(length)});
            count_transitions({problem.tags + first, static_cast<std::size_t>(length)});
            first += length;
        }
    }

    std::size_t size() const { return first_transition() + observed_.size(); }

    // The inverse of a guess at each parameter's curvature near the optimum, where most steps
    // are tagged with confidence and add little.
    std::vector<float> step_sizes() const {
        constexpr double kVariance = 0.01;
        const auto step_size = [&](double uses) {
            return static_cast<float>(1 / (kVariance * uses + 2 * problem_.c2 + 1e-3));
        };
        const SparseRows& features = problem_.features;
        std::vector<double> uses(features.width);
        for (std::int64_t k = 0; k < features.starts[features.rows]; ++k) {
            const double value = features.values != nullptr ? features.values[k] : 1;
            uses[features.columns[k]] += value * value;
        }
        std::vector<float> sizes;
        sizes.reserve(size());
        for (const double count : uses) sizes.insert(sizes.end(), stride_, step_size(count));
        for (const double count : observed_) sizes.push_back(step_size(count));
        return sizes;
    }

    // gradient = expected counts - observed counts + 2 · c2 · parameters
    double operator()(std::span<const float> parameters, std::span<float> gradient) {
        const Chain chain = chain_of(parameters);
        const auto decay = static_cast<float>(2 * problem_.c2);
        double loss = 0;
        parallel_for(shards_.size(), problem_.jobs, [&](std::size_t index) {
            Shard& shard = shards_[index];
            if (index == 0) {
                for (std::size_t i = 0; i < size(); ++i) gradient[i] = decay * parameters[i];
            } else {
                shard.gradient.assign(size(), 0);
            }
            float* sums = index == 0 ? gradient.data() : shard.gradient.data();
            add_shard(shard, chain, parameters.data(), sums);
        });

        std::vector<double> expected(observed_.size());
        for (const Shard& shard : shards_) {
            loss += shard.loss;
            for (std::size_t i = 0; i < shard.gradient.size(); ++i) {
                gradient[i] += shard.gradient[i];
            }
            for (std::size_t k = 0; k < expected.size(); ++k) expected[k] += shard.expected[k];
        }
        for (std::size_t k = 0; k < expected.size(); ++k) {
            loss -= observed_[k] * parameters[first_transition() + k];
            gradient[first_transition() + k] += static_cast<float>(expected[k] - observed_[k]);
        }
        return loss + problem_.c2 * squared_norm(parameters);
    }

    void unpack(std::span<const float> parameters, float* weights, double* transitions) const {
        for (std::size_t feature = 0; feature < problem_.features.width; ++feature) {
            std::copy_n(&parameters[feature * stride_], labels_, weights + feature * labels_);
        }
        for (std::size_t k = 0; k < observed_.size(); ++k) {
            transitions[k] = transition(parameters, k);
        }
    }

  private:
    struct Sequence {
        std::size_t first, steps;
    };
    // One thread's share of the sequences, and its sums over them.
    struct Shard {
        std::vector<Sequence> sequences;
        std::vector<float> gradient;
        std::vector<double> expected;
        double loss = 0;
    };

    std::size_t first_transition() const { return problem_.features.width * stride_; }
    std::size_t edge(std::size_t from, std::size_t to) const { return from * (labels_ + 1) + to; }

    double transition(std::span<const float> parameters, std::size_t k) const {
        return problem_.allowed[k] ? parameters[first_transition() + k] : kImpossible;
    }

    static double squared_norm(std::span<const float> values) {
        double sums[8] = {};
        const std::size_t whole = values.size() / 8 * 8;
        for (std::size_t i = 0; i < whole; i += 8) {
            for (std::size_t j = 0; j < 8; ++j) sums[j] += values[i + j] * values[i + j];
        }
        for (const float value : values.subspan(whole)) sums[0] += value * value;
        return lane_sum<double, 8>(load<Vector<double, 8>>(sums));
    }

    void count_transitions(std::span<const std::int32_t> tags) {
        std::size_t from = labels_;
        for (std::size_t t = 0; t <= tags.size(); ++t) {
            const std::size_t to = t < tags.size() ? tags[t] : labels_;
            require(t == tags.size() || to < labels_, "a tag is not one of the labels");
            require(problem_.allowed[edge(from, to)], "the tags take a forbidden transition");
            ++observed_[edge(from, to)];
            from = to;
        }
    }

    Chain chain_of(std::span<const float> parameters) const {
        std::vector<double> inner, start, end;
        for (std::size_t from = 0; from < labels_; ++from) {
            for (std::size_t to = 0; to < labels_; ++to) {
                inner.push_back(transition(parameters, edge(from, to)));
            }
            start.push_back(transition(parameters, edge(labels_, from)));
            end.push_back(transition(parameters, edge(from, labels_)));
        }
        return {labels_, inner.data(), start.data(), end.data()};
    }

    void add_shard(Shard& shard, const Chain& chain, const float* weights, float* gradient) const {
        std::vector<double> pairs(labels_ * stride_);
        shard.expected.assign(observed_.size(), 0);
        shard.loss = 0;
        with_lattice(chain, [&](auto lattice) PK_KERNEL {
            for (const Sequence& sequence : shard.sequences) {
                poll_interrupt();
                shard.loss -= score_steps(lattice, sequence, weights, gradient);
                shard.loss += lattice.forward_backward(pairs.data());
                add_errors(lattice, sequence, gradient);
                for (std::size_t j = 0; j < labels_; ++j) {
                    shard.expected[edge(labels_, j)] += lattice.marginals(0)[j];
                    shard.expected[edge(j, labels_)] += lattice.marginals(sequence.steps - 1)[j];
                }
            }
        });
        for (std::size_t from = 0; from < labels_; ++from) {
            std::copy_n(&pairs[from * stride_], labels_, &shard.expected[edge(from, 0)]);
        }
    }

    using Floats = Vector<float, 4>;
    using Doubles = Vector<double, 4>;

    // emission[t] = Σ value · weights[feature]. Returns the sum of the true tags' emissions.
    template <class AnyLattice>
    PK_INLINE double score_steps(AnyLattice& lattice, Sequence sequence, const float* weights,
                                 const float* gradient) const {
        const std::size_t stride = lattice.stride();
        double score = 0;
        lattice.set_emissions(sequence.steps, [&](std::size_t t, double* emission) PK_KERNEL {
            const SparseRow row = problem_.features[sequence.first + t];
            for (std::size_t j = 0; j < stride; j += 4) {
                Floats sum{};
                for (std::size_t k = 0; k < row.size; ++k) {
                    const std::size_t at = row.columns[k] * stride + j;
                    const auto weight = load<Floats>(weights + at);
                    sum += row.values != nullptr ? weight * row.values[k] : weight;
                    __builtin_prefetch(gradient + at, 1, 2);
                }
                store(emission + j, __builtin_convertvector(sum, Doubles));
            }
            score += emission[problem_.tags[sequence.first + t]];
        });
        return score;
    }

    // gradient[feature] += value · (marginal[t] - the true tag's indicator)
    template <class AnyLattice>
    PK_INLINE void add_errors(const AnyLattice& lattice, Sequence sequence, float* gradient) const {
        const std::size_t stride = lattice.stride();
        for (std::size_t t = 0; t < sequence.steps; ++t) {
            const SparseRow row = problem_.features[sequence.first + t];
            for (std::size_t j = 0; j < stride; j += 4) {
                const auto tag = problem_.tags[sequence.first + t] - static_cast<std::int32_t>(j);
                const Floats truth =
                    Vector<std::int32_t, 4>{0, 1, 2, 3} == tag ? Floats{} + 1 : Floats{};
                const Floats error =
                    __builtin_convertvector(load<Doubles>(lattice.marginals(t) + j), Floats) -
                    truth;
                for (std::size_t k = 0; k < row.size; ++k) {
                    float* sum = gradient + row.columns[k] * stride + j;
                    store(sum, load<Floats>(sum) +
                                   (row.values != nullptr ? error * row.values[k] : error));
                }
            }
        }
    }

    const CrfProblem& problem_;
    std::size_t labels_;
    std::size_t stride_;
    std::vector<double> observed_;  // how often the tags take each transition
    std::vector<Shard> shards_;
};

}  // namespace

void train_crf(const CrfProblem& problem, float* weights, double* transitions) {
    require(problem.features.rows > 0, "there is nothing to train on");
    require(problem.c2 >= 0 && std::isfinite(problem.c2), "c2 must be finite and not negative");
    problem.features.validate();
    problem.lengths.validate(problem.features.rows);

    Likelihood likelihood(problem);
    const auto report = [&](int iteration, double objective) {
        if (problem.progress != nullptr &&
            problem.progress(problem.context, iteration, objective)) {
            throw Interrupted();
        }
    };
    const auto best = minimize(std::ref(likelihood), likelihood.step_sizes(), problem.stop, report);
    likelihood.unpack(best, weights, transitions);
}

}  // namespace pk
