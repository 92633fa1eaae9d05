#include "core/jieba/files.hpp"

#include <bit>

namespace pk::jieba {
namespace {

using Byte = unsigned char;

bool is_blank(Byte byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

// Leaves `at` where it was if the bytes are not UTF-8.
char32_t read_code(const Byte*& at, const Byte* end) {
    if (end - at >= 3 && (at[0] >> 4 << 4 | at[1] >> 6 << 2 | at[2] >> 6) == 0xEA) [[likely]] {
        at += 3;
        return (at[-3] & 15) << 12 | (at[-2] & 63) << 6 | (at[-1] & 63);
    }
    const int length = std::countl_one(*at);
    if (length == 0) return *at++;
    if (length == 1 || length > 4 || length > end - at) return 0;
    char32_t code = *at & (0x7F >> length);
    for (int i = 1; i < length; ++i) {
        if (at[i] >> 6 != 2) return 0;
        code = code << 6 | (at[i] & 63);
    }
    if (code <= 0x10FFFF) at += length;
    return code;
}

}  // namespace

Entries read_entries(std::span<const std::uint8_t> bytes, bool with_parts_of_speech) {
    Entries entries;
    entries.words.codes.reserve(bytes.size() / 3);
    entries.words.starts.reserve(bytes.size() / 12);
    entries.frequencies.reserve(bytes.size() / 12);
    const Byte* at = bytes.data();
    const Byte* end = at + bytes.size();
    const auto fail = [&](const char* problem) {
        const auto line = std::count(bytes.data(), at, '\n') + 1;
        throw std::invalid_argument("line " + std::to_string(line) + " is not " + problem);
    };
    for (;;) {
        while (at < end && is_blank(*at)) ++at;
        if (at == end) return entries;
        while (at < end && *at != ' ' && *at != '\n') {
            const Byte* first = at;
            const char32_t code = read_code(at, end);
            if (at == first) fail("utf-8");
            entries.words.codes.push_back(code);
        }
        const Byte* digits = at < end && *at == ' ' ? ++at : at;
        std::uint64_t whole = 0;
        for (; at < end && *at >= '0' && *at <= '9'; ++at) whole = 10 * whole + (*at - '0');
        if (at == digits || at - digits > 19 || (at < end && !is_blank(*at))) {
            fail("a word, a space and a whole number");
        }
        const auto frequency = static_cast<double>(whole);
        entries.words.finish();
        entries.frequencies.push_back(frequency);
        if (with_parts_of_speech) {
            const Byte* first = at < end && *at == ' ' ? ++at : at;
            at = std::find_if(at, end, is_blank);
            entries.parts_of_speech.emplace_back(reinterpret_cast<const char*>(first), at - first);
        }
        while (at < end && *at != '\n') ++at;
    }
}

}  // namespace pk::jieba
