#include "core/text/details.hpp"

#include <array>
#include <numeric>
#include <optional>

#include "core/common/simd.hpp"
#include "core/text/scanning.hpp"

namespace pk {
namespace {

constexpr char32_t kFirstPlaceholder = static_cast<char32_t>(Placeholder::kPhone);
constexpr std::array<std::u32string_view, 6> kNames = {U"<phone>",  U"<card>",  U"<id>",
                                                       U"<number>", U"<email>", U"<url>"};

struct Match {
    Cursor end;
    Placeholder kind;
};

std::optional<Match> match_name(Cursor at) {
    for (std::size_t i = 0; i < kNames.size(); ++i) {
        if (starts_with(at, kNames[i])) {
            return Match{at + kNames[i].size(), static_cast<Placeholder>(kFirstPlaceholder + i)};
        }
    }
    return {};
}

// ---- Addresses

// Past what may be a mailbox, a host or a URL's scheme.
Cursor skip_name(Cursor at) {
    while (is_alphanumeric(*at) || is_any(*at, U"._%+-")) ++at;
    return at;
}

// [start, end) is one name, by skip_name.
std::optional<Match> match_address(Cursor start, Cursor end) {
    if (starts_with(end, U"://")) return Match{url_end(end), Placeholder::kUrl};
    if (end->code() == '@') {
        Cursor host_end = skip_name(end + 1);
        while (host_end > end + 1 && !is_alphanumeric(host_end[-1])) --host_end;
        if (std::any_of(end, host_end, [](Char c) { return c.code() == '.'; })) {
            return Match{host_end, Placeholder::kEmail};
        }
    }
    for (Cursor dot = start + 1; dot < end; ++dot) {
        if (dot->code() != '.' || !is_alphanumeric(dot[-1]) || !is_alphanumeric(dot[1])) continue;
        const bool after_www = dot - start == 3 && starts_with(start, U"www");
        if (after_www || ends_host(dot + 1)) return Match{url_end(dot), Placeholder::kUrl};
    }
    return {};
}

// ---- Numbers

constexpr std::size_t kFewestDigits = 7;  // a local phone number's
constexpr std::size_t kMobileDigits = 11;
constexpr std::size_t kShortestGroup = 3;  // dates, times and scores have shorter ones
constexpr std::size_t kLongestPrefix = 4;  // a country's or an area's code
constexpr std::size_t kMostGroups = 12;    // more numbers in a row are a list, such as of word ids

using Digits = std::span<const Char>;

Cursor end_of(Digits group) { return group.data() + group.size(); }

// What may part the groups of one number.
bool is_separator(Char c) { return c.kind() != Kind::kHan && is_any(c, U" \u00a0-‐‑–—−_.·()"); }

// 2008, or 1500: what the ends of a range look like.
bool is_year_or_round(Digits group) {
    const bool is_year =
        group.size() == 4 && (starts_with(group.data(), U"19") || starts_with(group.data(), U"20"));
    return is_year || starts_with(end_of(group) - 2, U"00");
}

// 2333333 and 6666666 are laughter and applause, and 5555555 is tears.
bool is_exclamation(Digits group) {
    const Digits rest = group.subspan(starts_with(group.data(), U"23") ? 1 : 0);
    return is_any(rest[0], U"356") &&
           std::ranges::all_of(rest, [&](Char c) { return c.code() == rest[0].code(); });
}

Placeholder kind_of_number(std::size_t digits) {
    if (digits <= 12) return Placeholder::kPhone;
    if (digits == 15 || digits == 18) return Placeholder::kIdentity;
    return digits <= 19 ? Placeholder::kCard : Placeholder::kNumber;
}

// 13812345678, +86 138-1234-5678, (010) 62345678, 138****5678, 6222 0212 3456 7890
class NumberReader {
  public:
    NumberReader(Cursor first, std::span<const std::uint32_t> word_ends)
        : first_(first), list_end_(first), word_ends_(word_ends) {}

    Digits group_at(Cursor start) const {
        const auto word_end = std::ranges::upper_bound(word_ends_, start - first_);
        const Cursor limit = word_end == word_ends_.end() ? nullptr : first_ + *word_end;
        Cursor end = start;
        while (end != limit && is_digit(*end)) ++end;
        return {start, end};
    }

    std::optional<Match> match(Digits opening) {
        if (opening.data() >= list_end_) look_for_list(opening);
        const bool spaces_join = opening.data() >= list_end_;
        const bool international = (opening.data() > first_ && opening.data()[-1].code() == '+') ||
                                   starts_with(opening.data(), U"0086") ||
                                   (starts_with(opening.data(), U"86") &&
                                    (opening.size() == 2 || opening.size() == 2 + kMobileDigits));

        std::size_t groups = 0;
        std::size_t digits = 0;
        Digits last;
        for (Digits group = opening; !group.empty(); group = next_group(group, spaces_join)) {
            const bool is_code = international && groups < 2;
            if (group.size() < kShortestGroup && !is_code) break;
            if (group.size() >= kMobileDigits && digits > kLongestPrefix) break;
            ++groups;
            digits += group.size();
            last = group;
            if (group.size() >= kMobileDigits) break;
        }
        if (digits < kFewestDigits || (groups == 1 && is_exclamation(opening))) return {};
        if (groups == 2 && std::max(opening.size(), last.size()) < kFewestDigits) {
            const bool is_decimal = end_of(opening)->code() == '.';
            if (is_decimal || (is_year_or_round(opening) && is_year_or_round(last))) return {};
        }
        if (digits == 17 && end_of(last)->code() == 'x') {
            return Match{end_of(last) + 1, Placeholder::kIdentity};
        }
        const bool is_phone = last.size() == kMobileDigits || (international && digits <= 15);
        return Match{end_of(last), is_phone ? Placeholder::kPhone : kind_of_number(digits)};
    }

  private:
    // Empty if no more digits belong with these.
    Digits next_group(Digits group, bool spaces_join) const {
        const Cursor end = end_of(group);
        Cursor at = end;
        if (starts_with(at, U"***")) {
            while (at->code() == '*') ++at;
            return group_at(at);
        }
        bool only_spaces = true;
        for (; at - end < 3 && is_separator(*at); ++at) {
            only_spaces = only_spaces && at->kind() == Kind::kSpace;
        }
        return only_spaces && !spaces_join ? Digits() : group_at(at);
    }

    void look_for_list(Digits group) {
        std::size_t groups = 0;
        Cursor end = group.data();
        for (; !group.empty(); group = next_group(group, true)) {
            ++groups;
            end = end_of(group);
        }
        if (groups > kMostGroups) list_end_ = end;
    }

    Cursor first_;
    Cursor list_end_;
    std::span<const std::uint32_t> word_ends_;
};

// ---- Finding where to look

// Every detail has one of these: three digits in a row, "@", "<", ":/", or a dot inside a name.
// It has no branch, so that a loop over it is vectorised.
std::uint32_t is_telltale(Cursor at) {
    const auto is = [&](int offset, char32_t code) -> std::uint32_t {
        return at[offset].code() == code ? 1 : 0;
    };
    const auto is_kind = [&](int offset, Kind kind) -> std::uint32_t {
        return at[offset].bits >> 24 == static_cast<std::uint32_t>(kind) ? 1 : 0;
    };
    const auto digits =
        is_kind(0, Kind::kDigit) & is_kind(1, Kind::kDigit) & is_kind(2, Kind::kDigit);
    const auto dot = is(0, '.') & (is_kind(1, Kind::kLetter) | is_kind(1, Kind::kDigit));
    return digits | dot | is(0, '@') | is(0, '<') | (is(0, ':') & is(1, '/'));
}

// The next stretch that may hold details; empty at the end. None reaches across a Chinese
// character.
std::span<const Char> next_stretch(Cursor from, Cursor end) {
    constexpr std::ptrdiff_t kBlock = 16;
    Cursor at = from;
    vectorized([&]<std::size_t Bytes>() PK_KERNEL {
        for (; end - at >= kBlock; at += kBlock) {
            std::uint32_t found = 0;
#pragma GCC unroll 1  // or GCC unrolls it before it would vectorise it
            for (std::ptrdiff_t i = 0; i < kBlock; ++i) found |= is_telltale(at + i);
            if (found != 0) break;
        }
    });
    while (at < end && (at->kind() == Kind::kHan || is_telltale(at) == 0)) ++at;
    if (at == end) return {end, end};
    Cursor start = at;
    while (start > from && start[-1].kind() != Kind::kHan) --start;
    return {start, std::find_if(at, end, [](Char c) { return c.kind() == Kind::kHan; })};
}

}  // namespace

std::u32string_view placeholder_name(char32_t code) {
    return code - kFirstPlaceholder < kNames.size() ? kNames[code - kFirstPlaceholder] : U"";
}

void find_details(std::span<const Char> chars, std::span<const std::uint32_t> word_ends,
                  std::vector<Detail>& details) {
    details.clear();
    const Cursor first = chars.data();
    NumberReader numbers(first, word_ends);
    Cursor taken = first;  // the end of the latest detail
    Cursor tried = first;  // the end of the latest name, which is not read again
    const Cursor end = first + chars.size();
    Cursor stretch_end = first;
    for (Cursor at = first; at < end;) {
        if (at >= stretch_end) {
            const auto stretch = next_stretch(at, end);
            at = stretch.data();
            stretch_end = at + stretch.size();
            continue;
        }
        Cursor start = at++;
        if (!is_alphanumeric(*start) && start->code() != '<') continue;
        std::optional<Match> match;
        if (start->code() == '<') {
            match = match_name(start);
        } else if (start >= tried) {
            tried = skip_name(start);
            match = match_address(start, tried);
        }
        if (!match && is_digit(*start)) {
            const Digits opening = numbers.group_at(start);
            at = end_of(opening);
            match = numbers.match(opening);
            if (match && start > taken && start[-1].code() == '+') --start;
        }
        if (!match) {
            while (at < tried && at->kind() == Kind::kLetter) ++at;
            continue;
        }
        at = taken = std::max(match->end, at);
        const Span span{static_cast<std::uint32_t>(start - first),
                        static_cast<std::uint32_t>(at - first)};
        details.push_back({span, match->kind});
    }
}

CutText Redactor::redact(const CutText& given) {
    find_details(given.chars, given.word_ends, details_);
    if (details_.empty()) return given;

    chars_.clear();
    word_ends_.clear();
    origins_.clear();
    std::uint32_t at = 0;
    auto word_end = given.word_ends.begin();
    // Copies the text from `at` to `end`, where a word then ends.
    const auto copy_to = [&](std::uint32_t end) {
        if (end == at) return;
        const auto shift = at - static_cast<std::uint32_t>(chars_.size());
        for (; *word_end < end; ++word_end) {
            if (*word_end > at) word_ends_.push_back(*word_end - shift);
        }
        word_ends_.push_back(end - shift);
        chars_.insert(chars_.end(), given.chars.begin() + at, given.chars.begin() + end);
        origins_.resize(chars_.size());
        std::iota(origins_.end() - (end - at), origins_.end(), at);
    };
    for (const Detail& detail : details_) {
        copy_to(detail.span.start);
        chars_.push_back({static_cast<std::uint32_t>(detail.kind)});
        origins_.push_back(detail.span.start);
        word_ends_.push_back(static_cast<std::uint32_t>(chars_.size()));
        at = detail.span.end;
    }
    const auto length = static_cast<std::uint32_t>(given.chars.size());
    copy_to(length);
    origins_.push_back(length);
    const std::size_t size = chars_.size();
    chars_.resize(size + CharacterTable::kPadding);
    return {std::span(chars_).first(size), word_ends_, origins_};
}

}  // namespace pk
