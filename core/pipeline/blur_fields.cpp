#include "core/pipeline/blur_fields.h"

#include "core/pipeline/parameter_fields.h"

#include <cstring>

namespace patchlab {
namespace {

using PsfSides = std::array<int, 4>;

std::string psfText(const PsfChoice& choice) {
    const Psf* psf = std::get_if<Psf>(&choice);
    if (psf == nullptr) {
        const double* width = std::get_if<double>(&choice);
        return width != nullptr ? fmt::to_string(*width) : std::holds_alternative<AutoPsf>(choice) ? "auto" : "none";
    }
    const PsfSides sides{psf->width(), psf->height(), psf->depth(), psf->channels()};
    return '\0' + std::string(reinterpret_cast<const char*>(sides.data()), sizeof(sides)) +
           std::string(reinterpret_cast<const char*>(psf->values().data()), psf->values().size_bytes());
}

void parsePsf(PsfChoice& choice, const std::string& title, std::string_view text) {
    if (PsfSides sides{}; text.starts_with('\0') && text.size() > sizeof(sides)) {
        std::memcpy(sides.data(), &text[1], sizeof(sides));
        text.remove_prefix(1 + sizeof(sides));
        std::vector<float> values(text.size() / sizeof(float));
        std::copy_n(text.begin(), values.size() * sizeof(float), reinterpret_cast<char*>(values.data()));
        choice = Psf(sides[0], sides[1], sides[2], sides[3], std::move(values));
    } else {
        choice = text == "none"   ? PsfChoice()
                 : text == "auto" ? PsfChoice(AutoPsf())
                                  : numberFrom("the width in " + title, text, narrowestGaussian, widestGaussian);
    }
}

/// As many as there are commas, and one.
std::vector<double> positiveNumbers(std::string_view text) {
    std::vector<double> numbers;
    for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
        end = std::min(text.find(',', start), text.size());
        const double number = parseWhole<double>(text.substr(start, end - start)).value_or(0);
        if (!(number > 0 && std::isfinite(number))) {
            return {};
        }
        numbers.push_back(number);
    }
    return numbers;
}

} // namespace

Parameter::Field psfField() {
    return textField(Parameter::Kind::Blur, &DenoiseOptions::psf, psfText, parsePsf);
}

Parameter::Field opticsField() {
    return textField(
        Parameter::Kind::Numbers, &DenoiseOptions::optics,
        [](const std::optional<Optics>& one) {
            return one ? fmt::format("{},{},{}", one->aperture, one->nanometres, one->index) : "";
        },
        [](std::optional<Optics>& optics, const std::string& title, std::string_view text) {
            const std::vector<double> numbers = positiveNumbers(text);
            if (numbers.size() != 3) {
                throw InvalidOption(
                    fmt::format("{} must be NA,NANOMETRES,INDEX, such as 1.4,520,1.515, not {}", title, text));
            }
            requireInRange("the wavelength in nanometres", numbers[1], 100, 3000);
            requireInRange("the index of refraction", numbers[2], 1, 3);
            requireInRange("the numerical aperture", numbers[0], 0.01, numbers[2], "(the index of refraction)");
            optics = Optics{numbers[0], numbers[1], numbers[2]};
        });
}

Parameter::Field voxelField() {
    return textField(
        Parameter::Kind::Numbers, &DenoiseOptions::voxel,
        [](const std::optional<Voxel>& one) {
            return !one              ? ""
                   : one->depth == 0 ? fmt::to_string(one->across)
                                     : fmt::format("{},{}", one->across, one->depth);
        },
        [](std::optional<Voxel>& voxel, const std::string& title, std::string_view text) {
            const std::vector<double> numbers = positiveNumbers(text);
            if (numbers.empty() || numbers.size() > 2) {
                throw InvalidOption(fmt::format("{} must be XY,Z in nanometres, such as 65,200, not {}", title, text));
            }
            for (const double side : numbers) {
                requireInRange("a voxel's side in nanometres", side, 5, 1e5);
            }
            voxel = Voxel{numbers[0], numbers.size() > 1 ? numbers[1] : 0};
        });
}

} // namespace patchlab
