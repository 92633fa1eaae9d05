#include "core/text/units.hpp"

#include "core/text/compounds.hpp"

namespace pk {
namespace {

struct Unit {
    Cursor end;
    Symbol symbol;
};

// The comma of 1,000.
bool groups_thousands(Cursor at, std::size_t digits_before) {
    return at->code() == ',' && digits_before <= 3 && is_digit(at[1]) && is_digit(at[2]) &&
           is_digit(at[3]) && !is_digit(at[4]);
}

// iPhone6, Wi-Fi, don't, a@b.com, 3.14, 1,000, 50%, https://b.com/c?d
Unit scan_alphanumeric(Cursor start) {
    bool has_letter = false;
    Cursor group = start;  // where the letters and digits since the last connector begin
    Cursor at = start;
    for (;; group = ++at) {
        for (; is_alphanumeric(*at) || at->kind() == Kind::kMark; ++at) {
            has_letter |= at->kind() == Kind::kLetter;
        }
        if (has_letter && starts_with(at, U"://")) return {url_end(at), kLatinWord};
        if (!is_alphanumeric(at[1]) || at->code() == 0) break;
        if (at - start == 3 && starts_with(start, U"www.")) return {url_end(at), kLatinWord};
        const bool in_word = has_letter || !is_digit(at[1]);
        const bool connected = at->code() == '.' || (in_word && is_any(*at, U"-_'’@")) ||
                               (!has_letter && groups_thousands(at, at - group));
        if (!connected) break;
    }
    if (has_letter) return {at, at - start == 1 ? kLatinLetter : kLatinWord};
    if (is_any(*at, U"%‰")) return {at + 1, kNumber};
    if (group != start) return {at, kNumber};
    if (at - start <= 2) return {at, kShortNumber};
    return {at, at - start == 4 ? kFourDigits : kNumber};
}

Cursor skip_marks(Cursor at) {
    while (at->kind() == Kind::kMark || at->kind() == Kind::kJoiner) {
        at += at->kind() == Kind::kJoiner && at[1].kind() == Kind::kEmoji ? 2 : 1;
    }
    return at;
}

Unit scan(Cursor at) {
    switch (at->kind()) {
        case Kind::kSpace:
            while (at->kind() == Kind::kSpace) ++at;
            return {at, kGap};
        case Kind::kLetter:
        case Kind::kDigit: {
            const Unit unit = scan_alphanumeric(at);
            return {skip_marks(unit.end), unit.symbol};
        }
        case Kind::kFlagHalf:
            return {skip_marks(at + (at[1].kind() == Kind::kFlagHalf ? 2 : 1)), kEmojiUnit};
        case Kind::kEmoji:
            return {skip_marks(at + 1), kEmojiUnit};
        default:
            return {skip_marks(at + 1), at->kind() == Kind::kHan ? kRareHan : kOtherUnit};
    }
}

// Whether a character may begin a longer unit that has no letter or digit at its start.
bool may_lead(Char c) { return is_any(c, U"-−.·"); }

// `scan`, under UnitRules::kCompound.
Unit scan_compound(Cursor at, Cursor first) {
    if (is_alphanumeric(*at)) {
        if (const Cursor end = is_digit(*at) ? date_or_time_end(at) : nullptr) {
            return {skip_marks(end), kNumber};
        }
        const Unit unit = scan(at);
        const Cursor end = address_end(at, unit.end);
        return end == nullptr ? unit : Unit{skip_marks(end), kLatinWord};
    }
    if (!may_lead(*at)) return scan(at);

    if (is_any(*at, U"-−") && is_minus_sign(at, first)) return {scan(at + 1).end, kNumber};
    Cursor end = at + 1;
    if (is_any(*at, U".·")) {
        while (end->code() == at->code()) ++end;
    }
    return {skip_marks(end), static_cast<Symbol>(end - at > 1 ? U'…' : at->code())};
}

}  // namespace

Units UnitSplitter::split(std::span<const Char> chars, UnitRules rules) {
    Symbol* symbols = symbols_.take(chars.size() + 2 * Units::kMargin).data();
    symbols = std::fill_n(symbols, Units::kMargin, kGap);
    std::uint32_t* ends = ends_.take(chars.size()).data();

    std::size_t count = 0;
    const Cursor first = chars.data();
    for (Cursor at = first; at < first + chars.size(); ++count) {
        const bool alone = at->kind() < Kind::kSpace && at[1].kind() < Kind::kMark &&
                           at->code() - kSymbolClasses <= 0xFFFF - kSymbolClasses;
        Unit unit{at + 1, static_cast<Symbol>(at->code())};
        // All that may lead come before the Chinese characters and their punctuation.
        if (!alone || (at->code() <= U'−' && may_lead(*at))) {
            if (rules == UnitRules::kCompound) {
                unit = scan_compound(at, first);
            } else if (!alone) {
                unit = scan(at);
            }
        }
        at = unit.end;
        symbols[count] = unit.symbol;
        ends[count] = static_cast<std::uint32_t>(at - first);
    }
    std::fill_n(symbols + count, Units::kMargin, kGap);
    return {chars, {symbols, count}, {ends, count}};
}

}  // namespace pk
