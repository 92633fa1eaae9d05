#include "core/sequence/crf_perceptron.hpp"

#include <cmath>

#include "core/common/shuffler.hpp"
#include "core/common/threads.hpp"

namespace pk {
namespace {

class Perceptron {
  public:
    explicit Perceptron(const CrfParameters& layout)
        : layout_(layout),
          learnt_(layout.by_use([](CrfParameters::Uses) { return 1.0F; })),
          weights_(layout.size()),
          lateness_(layout.size()),
          chain_(layout.chain(weights_.data())),
          lattice_(chain_) {}

    // Returns the share of the steps that were tagged wrongly.
    double learn(CrfParameters::Sequence sequence) {
        double* emissions = lattice_.emission_rows(sequence.steps);
        layout_.score(sequence, weights_.data(), emissions, layout_.stride, weights_.data());
        path_.resize(sequence.steps);
        lattice_.viterbi({emissions, sequence.steps}, path_.data());

        const std::int32_t* truth = layout_.problem.tags + sequence.first;
        const auto label = [&](const std::int32_t* labels, std::size_t t) -> std::size_t {
            return t < sequence.steps ? labels[t] : layout_.labels;  // also before the first
        };
        std::size_t wrong = 0;
        for (std::size_t t = 0; t <= sequence.steps; ++t) {
            const bool differs = label(truth, t) != label(path_.data(), t);
            wrong += differs ? 1 : 0;
            if (!differs && label(truth, t - 1) == label(path_.data(), t - 1)) continue;
            for (const float sign : {1.0F, -1.0F}) {
                const std::int32_t* labels = sign > 0 ? truth : path_.data();
                add_transition(label(labels, t - 1), label(labels, t), sign);
                if (!differs) continue;
                layout_.for_each(sequence.first + t, labels[t],
                                 [&](std::size_t at, float value) { add(at, sign * value); });
            }
        }
        ++seen_;
        return static_cast<double>(wrong) / static_cast<double>(sequence.steps);
    }

    // The mean of the weights after each sequence = weights - Σ change · when it came / sequences
    AlignedVector<float> average() const {
        AlignedVector<float> mean(weights_.size());
        for (std::size_t i = 0; i < mean.size(); ++i) {
            mean[i] = static_cast<float>(weights_[i] - lateness_[i] / seen_);
        }
        return mean;
    }

  private:
    void add(std::size_t at, float change) {
        weights_[at] += change * learnt_[at];
        lateness_[at] += change * learnt_[at] * seen_;
    }

    // Keeps the chain's scores in step. Viterbi does not read its odds.
    void add_transition(std::size_t from, std::size_t to, float change) {
        const std::size_t at = layout_.first_transition + layout_.edge(from, to);
        if (learnt_[at] == 0) return;
        add(at, change);
        if (from == layout_.labels) {
            chain_.start[to] = weights_[at];
        } else if (to == layout_.labels) {
            chain_.end[from] = weights_[at];
        } else {
            chain_.forward[from * chain_.stride + to] = weights_[at];
            chain_.backward[to * chain_.stride + from] = weights_[at];
        }
    }

    const CrfParameters& layout_;
    AlignedVector<float> learnt_, weights_;
    std::vector<double> lateness_;
    double seen_ = 1;
    Chain chain_;
    Lattice lattice_;
    std::vector<std::int32_t> path_;
};

}  // namespace

AlignedVector<float> train_perceptron(const CrfParameters& layout, const Progress& progress) {
    const Optimizer& settings = layout.problem.optimizer;
    Perceptron perceptron(layout);
    auto order = layout.sequences;
    Shuffler shuffler;
    for (Iteration epoch{}; epoch.number < settings.max_iterations;) {
        shuffler.shuffle(order);
        epoch = {.number = epoch.number + 1};
        for (const auto sequence : order) {
            poll_interrupt();
            epoch.objective += perceptron.learn(sequence);
        }
        if (layout.problem.progress != nullptr) {
            for (const float weight : perceptron.average()) epoch.weight_norm += weight * weight;
            epoch.weight_norm = std::sqrt(epoch.weight_norm);
            progress(epoch);
        }
        if (epoch.objective < settings.epsilon * static_cast<double>(order.size())) break;
    }
    return perceptron.average();
}

}  // namespace pk
