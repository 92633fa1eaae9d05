#include "core/jieba/hmm.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/common/simd.hpp"
#include "core/common/threads.hpp"

namespace pk::jieba {
namespace {

template <class Use>
void for_each_state(const std::array<std::uint64_t, 4>& states, Use use) {
    for (std::size_t word = 0; word < 4; ++word) {
        for (std::uint64_t bits = states[word]; bits != 0; bits &= bits - 1) {
            use(64 * word + std::countr_zero(bits));
        }
    }
}

std::array<std::uint64_t, 4> both(std::array<std::uint64_t, 4> a,
                                  const std::array<std::uint64_t, 4>& b) {
    for (std::size_t word = 0; word < 4; ++word) a[word] &= b[word];
    return a;
}

}  // namespace

WordHmm::WordHmm(const Tables& tables)
    : start_(table<Row>(tables, "start", 1)[0]),
      transitions_(table<Row>(tables, "transitions", 4)),
      emissions_(table<Row>(tables, "emissions", kHanCount)) {}

// best[t][j] = max over j's two sources i of (best[t-1][i] + transition[i][j]) + emission[t][j]
void WordHmm::decode(std::u32string_view run, std::uint8_t* path) const {
    static constexpr std::uint8_t kSources[4][2] = {
        {kEnd, kSingle}, {kBegin, kMiddle}, {kBegin, kMiddle}, {kEnd, kSingle}};
    Row best = emissions_[run[0] - kFirstHan];
    for (std::size_t j = 0; j < 4; ++j) best[j] += start_[j];
    for (std::size_t t = 1; t < run.size(); ++t) {
        const Row& emission = emissions_[run[t] - kFirstHan];
        const Row last = best;
        unsigned choices = 0;
#pragma GCC unroll 4
        for (std::size_t j = 0; j < 4; ++j) {
            const auto from = [&](std::size_t i) {
                return last[i] + transitions_[i][j] + emission[j];
            };
            const double earlier = from(kSources[j][0]);
            const double later = from(kSources[j][1]);
            best[j] = larger(earlier, later);
            choices |= static_cast<unsigned>(later >= earlier) << j;
        }
        path[t] = static_cast<std::uint8_t>(choices);
    }
    std::uint8_t state = kSources[kSingle][static_cast<int>(best[kSingle] >= best[kEnd])];
    for (std::size_t t = run.size() - 1; t > 0; --t) {
        const std::uint8_t source = kSources[state][path[t] >> state & 1];
        path[t] = state;
        state = source;
    }
    path[0] = state;
}

TagHmm::TagHmm(const Tables& tables)
    : start_(table<double>(tables, "start", kStates)),
      transitions_(table<Row>(tables, "transitions", kStates)),
      emissions_(table<Row>(tables, "emissions")),
      allowed_(table<States>(tables, "allowed", emissions_.size())),
      rows_(table<std::uint16_t>(tables, "rows", kHanCount)) {
    require_intact(std::ranges::max(rows_) < emissions_.size(), "rows");
    for (std::size_t to = 0; to < kStates; ++to) {
        for (std::size_t from = 0; from < kStates; ++from) {
            if (!std::isfinite(transitions_[to][from])) continue;
            sources_[to][from / 64] |= std::uint64_t{1} << (from % 64);
            targets_[from][to / 64] |= std::uint64_t{1} << (to % 64);
        }
    }
}

// The same recurrence, over the states that the character allows and the last step can reach. If
// there is none, over all that it can reach; if none again, where jieba fails, it starts afresh.
void TagHmm::decode(std::u32string_view run, std::uint8_t* path) const {
    using Sources = std::array<std::uint8_t, kStates>;
    const Scratch<Buffer<Sources>> memory;
    const auto sources = memory->take(run.size());
    Row scores[2];
    States live{};
    const auto likeliest = [&](const States& among, auto score) {
        std::pair<double, std::size_t> best{-INFINITY, 0};
        for_each_state(among, [&](std::size_t state) {
            const double candidate = score(state);
            best.second = candidate >= best.first ? state : best.second;
            best.first = larger(candidate, best.first);
        });
        return best;
    };
    for (std::size_t t = 0; t < run.size(); ++t) {
        if (t % 256 == 255) poll_interrupt();
        const std::size_t row = rows_[run[t] - kFirstHan];
        const Row& emission = emissions_[row];
        const Row& last = scores[(t + 1) % 2];
        Row& next = scores[t % 2];
        States reached{};
        for_each_state(live, [&](std::size_t from) {
            for (std::size_t word = 0; word < 4; ++word) reached[word] |= targets_[from][word];
        });
        const States before = live;
        if (reached == States{}) {
            const auto source = likeliest(before, [&](std::size_t i) { return last[i]; }).second;
            for_each_state(live = allowed_[row], [&](std::size_t j) {
                next[j] = start_[j] + emission[j];
                sources[t][j] = static_cast<std::uint8_t>(source);
            });
            continue;
        }
        live = both(reached, allowed_[row]);
        if (live == States{}) live = reached;
        for_each_state(live, [&](std::size_t j) {
            const auto [score, source] = likeliest(both(before, sources_[j]), [&](std::size_t i) {
                return last[i] + transitions_[j][i] + emission[j];
            });
            next[j] = score;
            sources[t][j] = static_cast<std::uint8_t>(source);
        });
    }
    const Row& last = scores[(run.size() + 1) % 2];
    auto state =
        static_cast<std::uint8_t>(likeliest(live, [&](std::size_t i) { return last[i]; }).second);
    for (std::size_t t = run.size(); t-- > 0; state = sources[t][state]) path[t] = state;
}

}  // namespace pk::jieba
