#include "core/common/simd.hpp"

#include <algorithm>
#include <stdexcept>

namespace pk {
namespace {

struct InstructionSet {
    std::string_view name;
    std::size_t register_bytes;
};

std::vector<InstructionSet> supported() {
    std::vector<InstructionSet> sets{{"baseline", 16}};
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        sets.push_back({"avx2", 32});
    }
#endif
    return sets;
}

}  // namespace

std::size_t detail::register_bytes = 16;

std::vector<std::string> instruction_sets() {
    std::vector<std::string> names;
    for (const InstructionSet& set : supported()) names.emplace_back(set.name);
    return names;
}

std::string instruction_set() {
    const auto sets = supported();
    const auto set =
        std::ranges::find(sets, detail::register_bytes, &InstructionSet::register_bytes);
    return std::string(set->name);
}

void use_instruction_set(std::string_view name) {
    std::string choices;
    for (const InstructionSet& set : supported()) {
        if (set.name == name) {
            detail::register_bytes = set.register_bytes;
            return;
        }
        choices.append(" ").append(set.name);
    }
    throw std::invalid_argument("PYKERNEL_ISA is '" + std::string(name) +
                                "', but this processor runs only:" + choices);
}

}  // namespace pk
