#include "core/common/array.hpp"

#include <bit>
#include <string_view>

namespace pk {

Dtype Dtype::from_format(const char* format, std::size_t bytes) {
    std::string_view code(format == nullptr ? "B" : format);
    if (code.starts_with('@') || code.starts_with('=') || code.starts_with('<')) {
        code.remove_prefix(1);  // each is this machine's byte order
    }
    const auto is_one_of = [&](std::string_view codes) {
        return code.size() == 1 && codes.find(code) != std::string_view::npos;
    };
    if (is_one_of("BHILQN")) return {'u', bytes};
    if (is_one_of("bhilqn")) return {'i', bytes};
    return {is_one_of("efd") ? 'f' : '?', bytes};
}

const char* Dtype::format() const {
    static constexpr const char* kUnsigned[] = {"B", "H", "I", "Q"};
    static constexpr const char* kSigned[] = {"b", "h", "i", "q"};
    if (kind == 'f') return bytes == 4 ? "f" : "d";
    return (kind == 'u' ? kUnsigned : kSigned)[std::countr_zero(bytes)];
}

std::string Dtype::name() const {
    const std::string bits = std::to_string(8 * bytes);
    if (kind == 'u') return "uint" + bits;
    if (kind == 'i') return "int" + bits;
    return kind == 'f' ? "float" + bits : "another type";
}

}  // namespace pk
