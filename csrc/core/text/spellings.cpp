#include "core/text/spellings.hpp"

#include "core/common/errors.hpp"
#include "core/common/simd.hpp"

namespace pk {
namespace {

// Unlike WordList::finish, it takes a word of any length.
void end_word(WordList& list) {
    require(list.codes.size() < UINT32_MAX, "the distinct terms have over 4 billion characters");
    list.starts.push_back(static_cast<std::uint32_t>(list.codes.size()));
}

// Writes the folded codes, and puts them in `written` too wherever the text is not Chinese.
// Returns 0 if the two are then the same.
PK_INLINE char32_t keep_chinese(const Char* chars, std::size_t size, char32_t* folded,
                                char32_t* written) {
    constexpr auto kHan = static_cast<std::uint32_t>(Kind::kHan);
    constexpr auto kNumeral = static_cast<std::uint32_t>(Kind::kNumeral);
    static_assert(kNumeral == kHan + 1);
    char32_t changes = 0;
    for (std::size_t i = 0; i < size; ++i) {
        const char32_t code = chars[i].code();
        const char32_t chinese = (chars[i].bits >> 24) - kHan < 2 ? ~char32_t{} : 0;
        const char32_t change = (written[i] ^ code) & chinese;
        folded[i] = code;
        written[i] = code ^ change;
        changes |= change;
    }
    return changes;
}

}  // namespace

std::uint32_t Excerpts::add(Text text, const CutText& cut) {
    const std::size_t start = folded_.size();
    folded_.resize(start + cut.chars.size());
    written_.resize(folded_.size());
    char32_t* folded = folded_.data() + start;
    char32_t* written = written_.data() + start;
    const std::size_t size = cut.chars.size();
    text.read([&](auto codes) {
        if (cut.origins.empty()) std::copy_n(codes.begin(), size, written);
        for (std::size_t i = 0; i + 1 < cut.origins.size(); ++i) written[i] = codes[cut.origins[i]];
    });
    char32_t changes = 0;
    vectorized([&]<std::size_t Bytes>()
                   PK_KERNEL { changes = keep_chinese(cut.chars.data(), size, folded, written); });
    latest_has_variants_ = changes != 0;
    return static_cast<std::uint32_t>(start);
}

void Excerpts::spell(const std::vector<char32_t>& codes, Span span, WordList& list) {
    for (std::uint32_t i = span.start; i < span.end; ++i) {
        const std::u32string_view name = placeholder_name(codes[i]);
        if (name.empty()) {
            list.codes.push_back(codes[i]);
        } else {
            list.codes.insert(list.codes.end(), name.begin(), name.end());
        }
    }
    end_word(list);
}

void Spellings::add_term(const Excerpts& excerpts, Span span) {
    excerpts.add_folded(span, folded_);
    variant_of_.push_back({});
}

void Spellings::add_variant(std::uint32_t term, const Excerpts& excerpts, Span span) {
    Variant& variant = variant_of_[term];
    if (variant.uses++ > 0) return;
    variant.place = static_cast<std::uint32_t>(variants_.size());
    excerpts.add_written(span, variants_);
}

// A variant is as long as the folded form, since folding is one to one.
WordList Spellings::usual(std::span<const std::int64_t> uses) const {
    WordList list = folded_;
    for (std::size_t term = 0; term < variant_of_.size(); ++term) {
        const Variant variant = variant_of_[term];
        if (2 * std::int64_t{variant.uses} <= uses[term]) continue;
        std::ranges::copy(variants_[variant.place], &list.codes[list.starts[term]]);
    }
    return list;
}

}  // namespace pk
