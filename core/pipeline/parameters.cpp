#include "core/pipeline/parameters.h"

#include "core/denoise/method_table.h"
#include "core/noise/sigma.h"
#include "core/pipeline/blur_fields.h"
#include "core/pipeline/parameter_fields.h"
#include "core/sparse/block_coder.h"

#include <regex>

namespace patchlab {
namespace {

Parameter::Field sigmaField() {
    return textField(
        Parameter::Kind::Number, &DenoiseOptions::sigma,
        [](std::optional<double> sigma) { return sigma ? fmt::to_string(*sigma) : "auto"; },
        [](std::optional<double>& sigma, const std::string& title, std::string_view text) {
            sigma = text == "auto" ? std::nullopt : std::optional(numberFrom(title, text, 0.0, largestSigma));
        });
}

Parameter::Field areaField() {
    const auto parse = [](std::optional<Region>& area, const std::string& title, std::string_view text) {
        static const std::regex form(R"( *(\d{1,9}) *, *(\d{1,9}) *, *(\d{1,9}) *, *(\d{1,9}) *)");
        constexpr std::size_t longest = 100; // The matcher recurses on each character.
        std::cmatch parts;
        if (text.size() > longest || !std::regex_match(text.begin(), text.end(), parts, form)) {
            throw InvalidOption(
                fmt::format("the {} must be X,Y,W,H in pixels, such as 0,0,64,64, not {}", title, text));
        }
        area = Region{std::stoi(parts[1]), std::stoi(parts[2]), std::stoi(parts[3]), std::stoi(parts[4])};
    };
    return textField(
        Parameter::Kind::Area, &DenoiseOptions::noiseRegion,
        [](const std::optional<Region>& area) {
            return area ? fmt::format("{},{},{},{}", area->x, area->y, area->width, area->height) : "";
        },
        parse);
}

/// The constants that are not given are zero.
Parameter::Field cameraField(double CameraNoise::* constant, double lowest) {
    return textField(
        Parameter::Kind::Number, &DenoiseOptions::camera,
        [=](const std::optional<CameraNoise>& camera) { return camera ? fmt::to_string((*camera).*constant) : ""; },
        [=](std::optional<CameraNoise>& camera, const std::string& title, std::string_view text) {
            CameraNoise changed = camera.value_or(CameraNoise());
            changed.*constant = numberFrom(title, text, lowest, largestSigma);
            camera = changed;
        });
}

Parameter::Field typeField() {
    Parameter::Field field =
        choiceField(&SaveOptions::sampleType, {"auto", "same", "uint8", "uint16", "float"},
                    {std::nullopt, std::nullopt, SampleType::UInt8, SampleType::UInt16, SampleType::Float});
    field.get = [get = field.get](const Settings& settings) { return settings.sameType ? "same" : get(settings); };
    field.set = [set = field.set](Settings& settings, const std::string& title, std::string_view text) {
        set(settings, title, text);
        settings.sameType = text == "same";
    };
    field.same = [get = field.get](const Settings& one, const Settings& other) { return get(one) == get(other); };
    return field;
}

std::string mapContents(const NoiseMap& map) {
    return {reinterpret_cast<const char*>(map.values().data()), map.values().size_bytes()};
}

std::string profileContents(const std::optional<NoiseModel>& model) {
    std::string text = model ? fmt::format("{} {}", model->colour, model->mosaic) : "";
    for (const ChannelNoise& channel : model ? std::span(model->channels) : std::span<const ChannelNoise>()) {
        text += fmt::format(";{} {} {}", fmt::join(channel.spectrum, " "), channel.black.value_or(NAN),
                            channel.ceiling.value_or(NAN));
        for (const NoisePoint& point : channel.curve) {
            text += fmt::format(" {} {}", point.level, point.sigma);
        }
        text += fmt::format("{}{}", fmt::join(channel.spectrum2d, " "), mapContents(channel.field));
        text += channel.tone == 1 ? "" : fmt::format(" {}", channel.tone);
    }
    return text + std::string(model ? static_cast<int>(model->enlargement) : 0, '+');
}

std::string dictionaryContents(const std::optional<Dictionary>& atoms) {
    return atoms ? std::string(reinterpret_cast<const char*>(atoms->values().data()), atoms->values().size_bytes())
                 : "";
}

std::string maskContents(const Mask& mask) {
    return mask.any() ? std::string(mask.flags().begin(), mask.flags().end()) : "";
}

std::string levelContents(const StrengthMap& map) {
    return {map.levels().begin(), map.levels().end()};
}

std::vector<Parameter> makeParameterTable() {
    using enum StageName;
    using Options = DenoiseOptions;
    std::vector<std::string> methods;
    for (const MethodSettings& method : methodTable()) {
        methods.emplace_back(method.name);
    }
    return {
        {"method", choiceField(&Options::method, methods), Filter,
         "Sparse rebuilds each patch from a few atoms. The others go on to filter groups of similar patches, each more "
         "thoroughly and more slowly.",
         true},
        {"sigma", sigmaField(), Unstripe, "The deviation of white noise, in the image's own units. Measured if auto."},
        {"noise-region", areaField(), Measure, "Measures the noise in this plain area of the upright picture."},
        {"gain", cameraField(&CameraNoise::gain, 0), Unstripe,
         "G in: variance = G·(value − O) + R², in the image's own units.", false, "noise"},
        {"offset", cameraField(&CameraNoise::offset, -largestSigma), Unstripe, "O, the value of black.", false,
         "noise"},
        {"read-noise", cameraField(&CameraNoise::readNoise, 0), Unstripe, "R, the deviation at black.", false, "noise"},
        {"stripes", choiceField(&Options::stripes, {"auto", "none", "rows", "columns", "both"}), Unstripe,
         "The lines that have offsets and gains of their own. Auto takes those that plainly do, if the noise is "
         "measured."},
        {"rician", switchField(&Options::rician), Measure,
         "For magnitude images, as in MRI, whose noise lifts the dark parts."},
        {"channels", choiceField(&Options::channels, {"auto", "colour", "separate"}), Measure,
         "Whether the first three channels are colours, and many channels a spectrum, or all unrelated like stains.",
         true},
        {"across", choiceField(&Options::across, {"auto", "none", "pages"}), Unstripe,
         "Whether neighbouring pages help: if the file names them as time or depth, never, or always, as numbered "
         "files then do too."},
        {"hot-pixels", switchField(&Options::hotPixels), Repair,
         "Fills stuck, dead and salt-and-pepper pixels. Stars and other real spots stay.", true},
        {"strength", numberField(&Options::strength, 0, 10), Bound,
         "Scales the noise that is assumed. Less keeps more grain, more smooths more, and 0 changes nothing.", true},
        {"colour-strength", numberField(&Options::colourStrength, 0, 10), Split,
         "Scales the colour noise, on top of the strength.", true},
        {"shadow-strength", numberField(&Options::shadowStrength, 0, 10), Stabilise,
         "Scales the noise in the shadows, on top of the strength. It fades out towards the middle tones.", true},
        {"fine-strength", numberField(&Options::fineStrength, 0, 10), Split,
         "Scales the finest noise, on top of the strength. Less keeps fine grain while blotches still go.", true},
        {"keep-grain", numberField(&Options::keepGrain, 0, 1), Grain,
         "The share of the brightness noise that is put back, 0 to 1.", true},
        {"keep-flux", switchField(&Options::keepFlux), Flux,
         "Keeps the sum over any small aperture, even of what is too faint to detect. Leaves some smooth noise.", true},
        {"psf", psfField(), Focus,
         "Undoes a blur: a file with the picture of one point, a Gaussian's deviation in pixels, or auto for a mild "
         "one "
         "that is read from stars or edges."},
        {"optics", opticsField(), Focus,
         "Undoes a widefield microscope's blur: its NA, the emitted wavelength in nanometres and the immersion's "
         "index."},
        {"voxel", voxelField(), Focus, "For the optics: a voxel's width and depth in nanometres, if not the file's."},
        {"seed", numberField(&Options::seed, 0, UINT64_MAX), Repair, "The same seed gives the same result."},
        {"type", typeField(), Encode,
         "The sample type of saved files. Auto is the input's, or floats where whole numbers would lose the signal.",
         false, "dtype"},
        {"quality", numberField(&SaveOptions::quality, 1, 100), Encode,
         "How faithful a saved JPEG is. Higher makes larger files."},
        {"noise-profile", fileField(&Options::noiseProfile, profileContents), Unstripe,
         "The noise, as the noise command saved it.", false, "noise"},
        {"noise-map", fileField(&Options::noiseMap, mapContents), Unstripe,
         "A picture of the noise's deviation at each pixel, in the image's own units."},
        {"dictionary", fileField(&Options::dictionary, dictionaryContents), Repair,
         "Used instead of learning one. dct names the DCT."},
        {"mask", fileField(&Options::mask, maskContents), Unstripe,
         "A picture that is white where pixels are missing."},
        {"strength-map", fileField(&Options::strengthMap, levelContents), Spare,
         "A picture that scales the strength at each pixel: black is 0, and white is 1."},
        {"one-dictionary", switchField(&Settings::oneDictionary), Encode,
         "Learns from the first image with any detail only, which treats a series alike."},
    };
}

} // namespace

bool Parameter::holdsFile(const Settings& settings) const {
    return field.kind == Kind::File || (field.kind == Kind::Blur && std::holds_alternative<Psf>(settings.denoise.psf));
}

void Parameter::set(Settings& settings, std::string_view text) const {
    std::string title(name);
    std::ranges::replace(title, '-', ' ');
    field.set(settings, title, text);
}

std::span<const Parameter> parameterTable() {
    static const std::vector<Parameter> table = makeParameterTable();
    return table;
}

const Parameter& parameterNamed(std::string_view name) {
    const auto found = std::ranges::find(parameterTable(), name, &Parameter::name);
    return found != parameterTable().end() ? *found : throw InvalidOption(fmt::format("no option is named {}", name));
}

StageName firstAffected(const DenoiseOptions& before, const DenoiseOptions& after) {
    const auto effort = [&](Method method) {
        return std::pair(settingsOf(method).training, after.mask.any() && settingsOf(method).refinesHoles);
    };
    // Two options reach further back at some values: methods differ in how they learn, and at zero nothing is shared.
    StageName first = effort(before.method) == effort(after.method) ? StageName::Encode : StageName::Repair;
    first = (before.strength == 0) == (after.strength == 0) ? first : StageName::Unstripe;
    const std::array<Settings, 2> both{{{before}, {after}}};
    for (const Parameter& parameter : parameterTable()) {
        first = parameter.field.same(both[0], both[1]) ? first : std::min(first, parameter.affects);
    }
    return first;
}

void validate(const DenoiseOptions& options) {
    Settings settings{options};
    for (const Parameter& parameter : parameterTable()) {
        if (parameter.field.kind != Parameter::Kind::File && !parameter.field.same(settings, {})) {
            parameter.set(settings, parameter.field.get(settings));
        }
    }
    const std::array told{options.sigma.has_value(), options.noiseProfile.has_value(), options.noiseRegion.has_value(),
                          options.camera.has_value(), !options.noiseMap.empty()};
    if (std::ranges::count(told, true) > 1) {
        throw InvalidOption(
            "sigma, a noise map, a noise profile, a noise region and the camera's constants exclude each other");
    }
    if (options.optics && !std::holds_alternative<std::monostate>(options.psf)) {
        throw InvalidOption("psf and optics exclude each other");
    }
    if (options.noiseProfile) {
        validate(*options.noiseProfile);
    }
    if (options.dictionary) {
        requireShape(*options.dictionary);
    }
}

} // namespace patchlab
