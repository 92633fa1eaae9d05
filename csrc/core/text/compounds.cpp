#include "core/text/compounds.hpp"

namespace pk {
namespace {

struct Digits {
    Cursor end;
    std::size_t count;
    int value;  // of the first four, if they are ASCII
};

Digits read_digits(Cursor at) {
    Digits digits{at, 0, 0};
    for (; is_digit(*digits.end); ++digits.end, ++digits.count) {
        const int digit = static_cast<int>(digits.end->code() % 16);
        if (digits.count < 4) digits.value = 10 * digits.value + digit;
    }
    return digits;
}

// The digits after `separator`. There are none if another character is there.
Digits next_group(Digits before, char32_t separator) {
    return before.end->code() == separator ? read_digits(before.end + 1) : Digits{before.end, 0, 0};
}

bool is_year(Digits digits) {
    return digits.count == 4 && digits.value >= 1900 && digits.value < 2100;
}

bool is_sexagesimal(Digits digits) { return digits.count == 2 && digits.value < 60; }

Cursor time_end(Digits hours) {
    const Digits minutes = next_group(hours, ':');
    if (hours.count == 0 || hours.count > 2 || !is_sexagesimal(minutes)) return nullptr;
    const Digits seconds = next_group(minutes, ':');
    if (is_sexagesimal(seconds)) return seconds.end;
    return hours.value <= 24 ? minutes.end : nullptr;
}

Cursor hyphenated_end(Cursor start, Digits first) {
    const Digits second = next_group(first, '-');
    if (second.count == 0) return nullptr;
    Digits last = next_group(second, '-');
    if (last.count == 0) {
        const bool is_code = start->code() == '0' && first.count > 1;  // an area's, or a month's
        const bool is_month = is_year(first) && second.count == 2 && second.value <= 12;
        const bool goes_on = is_any(*second.end, U".:") && is_digit(second.end[1]);
        return (is_code || is_month) && !goes_on ? second.end : nullptr;
    }
    if (is_year(first) && second.count <= 2 && last.count <= 2) {
        const Cursor time = last.end->code() == 't' ? time_end(read_digits(last.end + 1)) : nullptr;
        return time != nullptr ? time : last.end;
    }
    while (next_group(last, '-').count > 0) last = next_group(last, '-');
    return last.end;
}

Cursor slashed_end(Digits first) {
    const Digits second = next_group(first, '/');
    const Digits third = next_group(second, '/');
    if (second.count == 0 || second.count > 2 || third.count == 0) return nullptr;
    const bool year_first = is_year(first) && third.count <= 2;
    const bool year_last = is_year(third) && first.count <= 2;
    return year_first || year_last ? third.end : nullptr;
}

}  // namespace

Cursor date_or_time_end(Cursor start) {
    const Digits first = read_digits(start);
    switch (first.end->code()) {
        case ':':
            return time_end(first);
        case '-':
            return hyphenated_end(start, first);
        case '/':
            return slashed_end(first);
        default:
            return nullptr;
    }
}

Cursor address_end(Cursor start, Cursor end) {
    const bool has_port = end->code() == ':' && is_digit(end[1]);
    const bool has_query = end->code() == '?' && is_alphanumeric(end[1]);
    if (!has_port && !has_query && end->code() != '/') return nullptr;

    std::size_t dots = 0;
    Cursor last_label = start;
    bool only_digits = true;
    for (Cursor at = start; at < end; ++at) {
        if (at->code() == '@') return nullptr;
        if (at->code() == '.') {
            ++dots;
            last_label = at + 1;
        } else {
            only_digits &= is_digit(*at);
        }
    }
    const bool is_host = only_digits ? dots == 3 : dots > 0 && ends_host(last_label);
    return is_host ? url_end(end) : nullptr;
}

bool is_minus_sign(Cursor at, Cursor first) {
    constexpr std::ptrdiff_t kLongestMeasure = 3;  // as in 10平方米-20平方米
    const Digits digits = read_digits(at + 1);
    if (digits.count == 0 || is_year(digits) || date_or_time_end(at + 1) != nullptr) return false;
    if (at == first) return true;

    const Char before = at[-1];
    if (before.kind() == Kind::kSpace || is_any(before, U",、:;(=~到至为是和或与约达温"))
        return true;
    if (before.kind() != Kind::kHan) return false;
    const Cursor from = at - std::min(at - first, kLongestMeasure + 1);
    return std::none_of(from, at, [](Char c) { return is_digit(c) || c.kind() == Kind::kNumeral; });
}

}  // namespace pk
