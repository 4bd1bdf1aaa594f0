#pragma once

#include "core/denoise/denoise.h"
#include "core/io/image_file.h"

#include <string_view>

namespace patchlab {

/// In their order.
enum class StageName {
    Unstripe,
    Measure,
    Repair,
    Relate,
    Learn,
    Weigh,
    Focus,
    Spare,
    Flux,
    Bound,
    Deblur,
    Split,
    Pool,
    Cut,
    Unbias,
    Stabilise,
    Grain,
    Temper,
    Project,
    Keep,
    Smooth,
    Develop,
    Filter,
    Encode
};

/// All that decides a result's file, beside the input.
struct Settings {
    DenoiseOptions denoise;
    SaveOptions save;
    bool sameType = false;      ///< Without a type in `save`: the input's, even where whole numbers lose the signal.
    bool oneDictionary = false; ///< The dictionary learned from a batch's first image serves all the others.

    bool operator==(const Settings&) const = default;
};

/// One option. Flags, validation, the record, the copied command, Looks, tooltips and Python's keywords come from it.
struct Parameter {
    enum class Kind { Switch, Number, Whole, Choice, Area, File, Numbers, Blur };

    /// The field, as text. That of a file is its contents, and cannot be set.
    struct Field {
        Kind kind;
        std::function<std::string(const Settings&)> get;
        std::function<void(Settings&, const std::string& title, std::string_view text)> set;
        std::function<bool(const Settings&, const Settings&)> same;
        std::vector<std::string> choices;
        std::pair<double, double> range;
    };

    std::string_view name; ///< The flag, without its dashes.
    Field field;
    StageName affects; ///< The first one.
    std::string_view help;
    bool inLook = false;      ///< It depends on no camera or picture.
    std::string_view keyword; ///< Python's, where it is not the name.

    /// Whether the command line would need a file for this value.
    [[nodiscard]] bool holdsFile(const Settings& settings) const;

    /// @throws InvalidOption naming the option and what it takes.
    void set(Settings& settings, std::string_view text) const;
};

[[nodiscard]] std::span<const Parameter> parameterTable();
[[nodiscard]] const Parameter& parameterNamed(std::string_view name);

[[nodiscard]] inline bool asksToSharpen(const DenoiseOptions& options) {
    return options.optics || !std::holds_alternative<std::monostate>(options.psf);
}

/// The first stage whose work differs between the two.
[[nodiscard]] StageName firstAffected(const DenoiseOptions& before, const DenoiseOptions& after);

} // namespace patchlab
