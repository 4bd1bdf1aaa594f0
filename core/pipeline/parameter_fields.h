#pragma once

#include "core/pipeline/parameters.h"
#include "core/support/parsing.h"
#include "core/support/validation.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace patchlab {

template <typename AnySettings, typename Value, typename Part>
auto& valueIn(AnySettings& settings, Value Part::* member) {
    if constexpr (std::is_same_v<Part, DenoiseOptions>) {
        return settings.denoise.*member;
    } else if constexpr (std::is_same_v<Part, SaveOptions>) {
        return settings.save.*member;
    } else {
        return settings.*member;
    }
}

/// `format` turns the member's value into text, and `parse` a title and that text back.
Parameter::Field textField(Parameter::Kind kind, auto member, const auto& format, const auto& parse) {
    return {kind, [=](const Settings& settings) -> std::string { return format(valueIn(settings, member)); },
            [=](Settings& settings, const std::string& title, std::string_view text) {
                parse(valueIn(settings, member), title, text);
            },
            [=](const Settings& one, const Settings& other) { return valueIn(one, member) == valueIn(other, member); }};
}

template <typename Number>
Number numberFrom(const std::string& title, std::string_view text, Number lowest, Number highest) {
    const std::optional<Number> number = parseWhole<Number>(text);
    if (!number) {
        throw InvalidOption(fmt::format("{} must be a {} from {} to {}, not {}", title,
                                        std::is_integral_v<Number> ? "whole number" : "number, such as 0.5,", lowest,
                                        highest, text));
    }
    requireInRange(title, *number, lowest, highest);
    return *number;
}

template <typename Number, typename Part>
Parameter::Field numberField(Number Part::* member, std::type_identity_t<Number> lowest,
                             std::type_identity_t<Number> highest) {
    Parameter::Field field = textField(
        std::is_integral_v<Number> ? Parameter::Kind::Whole : Parameter::Kind::Number, member,
        [](Number value) { return fmt::to_string(value); },
        [=](Number& value, const std::string& title, std::string_view text) {
            value = numberFrom(title, text, lowest, highest);
        });
    field.range = {lowest, highest};
    return field;
}

/// `words` name the `values` in turn, or else those of an enum.
template <typename Choice, typename Part>
Parameter::Field choiceField(Choice Part::* member, const std::vector<std::string>& words,
                             const std::vector<Choice>& given = {}) {
    std::vector<Choice> values(given.begin(), given.end());
    if constexpr (std::is_scalar_v<Choice>) {
        while (values.size() < words.size()) {
            values.push_back(static_cast<Choice>(values.size()));
        }
    }
    Parameter::Field field = textField(
        std::is_same_v<Choice, bool> ? Parameter::Kind::Switch : Parameter::Kind::Choice, member,
        [=](const Choice& value) {
            const std::size_t index = std::ranges::find(values, value) - values.begin();
            return index < words.size() ? words[index] : "an unknown one";
        },
        [=](Choice& value, const std::string& title, std::string_view text) {
            const std::size_t index = std::ranges::find(words, text) - words.begin();
            if (index == words.size()) {
                throw InvalidOption(fmt::format("{} must be one of {}, not {}", title, fmt::join(words, ", "), text));
            }
            value = values[index];
        });
    field.choices = words;
    return field;
}

Parameter::Field switchField(auto member) {
    return choiceField(member, {"false", "true"});
}

Parameter::Field fileField(auto member, auto contents) {
    return textField(Parameter::Kind::File, member, contents, [](const auto&...) {});
}

} // namespace patchlab
