#include "core/jieba/hmm.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/common/simd.hpp"
#include "core/common/threads.hpp"

namespace pk::jieba {
namespace {

template <class Use>
PK_INLINE void for_each_tag(std::uint64_t tags, Use use) {
    for (; tags != 0; tags &= tags - 1) use(static_cast<std::size_t>(std::countr_zero(tags)));
}

// The best of the scores offered. A tie goes to the later.
struct Likeliest {
    double score = -INFINITY;
    std::size_t state = 0;

    void offer(double candidate, std::size_t from) {
        state = candidate >= score ? from : state;
        score = larger(candidate, score);
    }
};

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
            if (std::isfinite(transitions_[to][from])) {
                targets_[from][to / kTags] |= std::uint64_t{1} << to % kTags;
            }
        }
    }
}

// The same recurrence, over the states that the character allows and the last step can reach. If
// there is none, over all that it can reach; if none again, where jieba fails, it starts afresh.
// A word follows any that has ended, and keeps its part of speech as it goes on.
void TagHmm::decode(std::u32string_view run, std::uint8_t* path) const {
    struct Memory {
        Buffer<std::array<std::uint8_t, kStates>> sources;
        Row scores[2]{};
    };
    const Scratch<Memory> memory;
    const auto sources = memory->sources.take(run.size());
    Row* scores = memory->scores;
    States live{}, reached{};
    std::uint8_t ended[2 * kTags];
    std::size_t ended_count = 0;
    const auto likeliest_live = [&](const Row& row) {
        Likeliest best;
        for (std::size_t position = 0; position < 4; ++position) {
            for_each_tag(live[position], [&](std::size_t tag) {
                best.offer(row[position * kTags + tag], position * kTags + tag);
            });
        }
        return best.state;
    };
    for (std::size_t t = 0; t < run.size(); ++t) {
        if (t % 256 == 255) poll_interrupt();
        const std::size_t row = rows_[run[t] - kFirstHan];
        const Row& emission = emissions_[row];
        const Row& last = scores[(t + 1) % 2];
        Row& next = scores[t % 2];
        const auto step = [&](States states, auto opening, auto going_on) {
            std::uint8_t closed[2 * kTags];
            std::size_t count = 0;
            reached = {};
#pragma GCC unroll 4
            for (std::size_t position = 0; position < 4; ++position) {
                for_each_tag(states[position], [&](std::size_t tag) {
                    const std::size_t j = position * kTags + tag;
                    const bool opens = position == kBegin || position == kSingle;
                    const Likeliest best = opens ? opening(j) : going_on(j, tag);
                    next[j] = best.score;
                    sources[t][j] = static_cast<std::uint8_t>(best.state);
                    for (std::size_t word = 0; word < 4; ++word) reached[word] |= targets_[j][word];
                    if (position == kEnd || position == kSingle) closed[count++] = j;
                });
            }
            live = states;
            std::memcpy(ended, closed, sizeof closed);
            ended_count = count;
        };
        if (reached == States{}) {
            const auto afresh = [&, source = likeliest_live(last)](std::size_t j, auto...) {
                return Likeliest{start_[j] + emission[j], source};
            };
            step(allowed_[row], afresh, afresh);
            continue;
        }
        States states = reached;
        for (std::size_t word = 0; word < 4; ++word) states[word] &= allowed_[row][word];
        step(
            states == States{} ? reached : states,
            [&](std::size_t j) {
                Likeliest best;
                for (const std::size_t i : std::span(ended, ended_count)) {
                    best.offer(last[i] + transitions_[j][i] + emission[j], i);
                }
                return best;
            },
            [&](std::size_t j, std::size_t tag) {
                static constexpr double kUnlessLive[] = {-INFINITY, 0};
                Likeliest best;
                for (const std::size_t position : {kBegin, kMiddle}) {
                    const std::size_t i = position * kTags + tag;
                    const double before = last[i] + kUnlessLive[live[position] >> tag & 1];
                    best.offer(before + transitions_[j][i] + emission[j], i);
                }
                return best;
            });
    }
    auto state = static_cast<std::uint8_t>(likeliest_live(scores[(run.size() + 1) % 2]));
    for (std::size_t t = run.size(); t-- > 0; state = sources[t][state]) path[t] = state;
}

}  // namespace pk::jieba
