#include "core/text/spellings.hpp"

#include "core/common/errors.hpp"

namespace pk {
namespace {

// Unlike WordList::finish, it takes a word of any length.
void end_word(WordList& list) {
    require(list.codes.size() < UINT32_MAX, "the distinct terms have over 4 billion characters");
    list.starts.push_back(static_cast<std::uint32_t>(list.codes.size()));
}

}  // namespace

std::uint32_t Excerpts::add(Text text, const CutText& cut) {
    const std::size_t start = folded_.size();
    folded_.resize(start + cut.chars.size());
    written_.resize(folded_.size());
    char32_t changes = 0;
    text.read([&](auto codes) {
        for (std::uint32_t i = 0; i < cut.chars.size(); ++i) {
            const Char c = cut.chars[i];
            const bool is_chinese = c.kind() == Kind::kHan || c.kind() == Kind::kNumeral;
            const char32_t given = codes[cut.origin(i)];
            folded_[start + i] = c.code();
            written_[start + i] = is_chinese ? given : c.code();
            changes |= written_[start + i] ^ c.code();
        }
    });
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
