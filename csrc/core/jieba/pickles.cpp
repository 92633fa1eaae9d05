#include "core/jieba/pickles.hpp"

#include <charconv>
#include <cstdlib>

#include "core/common/key_map.hpp"
#include "core/common/perfect_hash.hpp"
#include "core/common/simd.hpp"
#include "core/jieba/hmm.hpp"

namespace pk::jieba {
namespace {

// Without its point, a number reads alike in every locale.
double read_decimal(std::string_view text) {
    require_intact(text.find('e') == std::string::npos, "emissions");
    std::string digits(text);
    if (const std::size_t point = text.find('.'); point != std::string::npos) {
        digits.erase(point, 1).append("e-" + std::to_string(text.size() - point - 1));
    }
    return std::strtod(digits.c_str(), nullptr);
}

// Pickle's text protocol has an opcode and its argument on each line: V before a string, F before
// a float, p before the number under which the last object is kept, and g before such a number.
// The opcodes that open, close or fill a container have no line of their own, and are skipped.
template <class Use>
void for_each_opcode(std::span<const char> bytes, Use use) {
    const char* end = bytes.data() + bytes.size();
    for (const char* at = bytes.data(); at < end; ++at) {
        while (at < end && (*at == 's' || *at == '(' || *at == 't')) ++at;
        const char* first = at;
        while (at < end && *at != '\n') ++at;
        if (at > first) use(*first, std::string_view(first + 1, at));
    }
}

std::uint32_t read_whole(std::string_view digits, int base) {
    std::uint32_t number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
    return number;
}

// Of an escaped character; 0 for any other string.
char32_t read_character(std::string_view text) {
    return text.starts_with("\\u") ? read_whole(text.substr(2), 16) : 0;
}

std::uint64_t key(std::string_view text) { return mix(std::hash<std::string_view>{}(text)); }

// Numbers the states, from their strings as they come: a position, and then any part of speech.
class StateReader {
  public:
    explicit StateReader(const std::vector<std::string>& tags)
        : per_position_(larger(tags.size(), std::size_t{1})) {
        for (std::size_t tag = 0; tag < tags.size(); ++tag) tags_[key(tags[tag])] = tag + 1;
    }

    // Returns whether it was a part of speech.
    bool read(std::string_view text) {
        if (const std::size_t tag = tags_.find(key(text)); tag != 0) {
            tag_ = tag - 1;
            return true;
        }
        position_ = kPositionLetters.find(text);
        require_intact(position_ < kPositionLetters.size(), "states");
        return false;
    }

    std::size_t state() const { return position_ * per_position_ + tag_; }

  private:
    KeyMap<std::size_t> tags_;  // from 1
    std::size_t per_position_;
    std::size_t position_ = 0, tag_ = 0;
};

// use(character, state, score), for each entry of {state: {character: score}}.
template <class Use>
void for_each_emission(std::span<const char> bytes, const std::vector<std::string>& tags, Use use) {
    KeyMap<double> parsed;  // most scores come many times
    StateReader states(tags);
    char32_t code = 0;
    for_each_opcode(bytes, [&](char opcode, std::string_view argument) {
        if (opcode == 'V') {
            code = read_character(argument);
            if (code == 0) states.read(argument);
        } else if (opcode == 'F' && is_han(code)) {
            double& score = parsed[key(argument)];
            if (score == 0) score = read_decimal(argument);
            use(code, states.state(), score);
        }
    });
    require_intact(code != 0, "emissions");
}

// {character: (state, ...)} as a set of states for each Han character; empty if it is not listed.
std::vector<TagHmm::States> read_allowed(std::span<const char> bytes,
                                         const std::vector<std::string>& tags) {
    std::vector<TagHmm::States> allowed(kHanCount + 1);  // the last is for any other character
    KeyMap<TagHmm::States> kept;
    StateReader states(tags);
    TagHmm::States* own = &allowed.back();
    std::string_view last_kept;  // as a character's states end, their tuple's number
    for_each_opcode(bytes, [&](char opcode, std::string_view argument) {
        if (opcode == 'p') {
            last_kept = argument;
        } else if (opcode == 'g') {
            *own = kept.find(mix(read_whole(argument, 10)));
        } else if (opcode != 'V') {
            return;
        } else if (const char32_t code = read_character(argument); code != 0) {
            kept[mix(read_whole(last_kept, 10))] = *own;
            own = &allowed[smaller<char32_t>(code - kFirstHan, kHanCount)];
            *own = {};
        } else if (states.read(argument)) {
            (*own)[states.state() / TagHmm::kTags] |= std::uint64_t{1}
                                                      << states.state() % TagHmm::kTags;
        }
    });
    allowed.pop_back();
    return allowed;
}

}  // namespace

Owned<double> read_emissions(std::span<const char> bytes, double unseen) {
    std::vector<double> scores(std::size_t{4} * kHanCount, unseen);
    for_each_emission(bytes, {}, [&](char32_t code, std::size_t state, double score) {
        scores[std::size_t{4} * (code - kFirstHan) + state] = score;
    });
    return to_array(std::move(scores));
}

// Row 0 is for the characters that neither file lists. An unlisted one may be in any state.
Tables read_tag_hmm(std::span<const char> emissions, std::span<const char> states,
                    const std::vector<std::string>& tags, double unseen) {
    require_intact(tags.size() == TagHmm::kTags, "states");
    constexpr TagHmm::States kAny{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    std::vector<std::uint16_t> rows(kHanCount);
    std::vector<TagHmm::States> allowed{kAny};
    AlignedVector<double> scores(TagHmm::kStates, unseen);
    scores.reserve(kHanCount * TagHmm::kStates);  // the pages of unused rows are never touched
    const auto row_of = [&](std::size_t han) {
        if (rows[han] == 0) {
            rows[han] = static_cast<std::uint16_t>(allowed.size());
            allowed.push_back(kAny);
            scores.resize(scores.size() + TagHmm::kStates, unseen);
        }
        return rows[han];
    };
    const std::vector<TagHmm::States> listed = read_allowed(states, tags);
    for (std::size_t han = 0; han < kHanCount; ++han) {
        if (listed[han] == TagHmm::States{}) continue;
        const std::size_t row = row_of(han);
        allowed[row] = listed[han];
    }
    for_each_emission(emissions, tags, [&](char32_t code, std::size_t state, double score) {
        const std::size_t row = row_of(code - kFirstHan);
        scores[row * TagHmm::kStates + state] = score;
    });
    return {{"emissions", to_array(std::move(scores))},
            {"allowed", to_array(std::move(allowed))},
            {"rows", to_array(std::move(rows))}};
}

}  // namespace pk::jieba
