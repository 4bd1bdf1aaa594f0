#include "app/python/bindings/bindings.h"

#include "core/denoise/inpaint.h"
#include "core/denoise/series.h"
#include "core/image/importing.h"
#include "core/image/rounding.h"
#include "core/pipeline/parameters.h"

namespace patchlab::python {
namespace {

using RowReader = std::function<py::buffer(int y, int channel)>;

/// A black image, ready for the samples that `rowOf` gives as one row of doubles.
Image imageFor(int width, int height, int channels, SampleType type, std::optional<float> peak, bool alpha,
               const RowReader& rowOf) {
    Image image(width, height, channels,
                {.sampleType = type, .peak = peak, .rgb = channels == 3 || channels == 4, .alpha = alpha});
    image.info().offset = offsetToKeepDetail(image, [&](int y, int channel) {
        const py::buffer_info row = rowOf(y, channel).request();
        const std::span<const double> values = valuesOf<const double>(row);
        return std::vector(values.begin(), values.end());
    });
    return image;
}

py::buffer_info samplesOf(Image& image) {
    const py::ssize_t step = sizeof(float);
    return {image.samples().data(),
            {image.channels(), image.height(), image.width()},
            {step * image.width() * image.height(), step * image.width(), step}};
}

Mask maskOf(const py::buffer& flags) {
    const py::buffer_info buffer = flags.request();
    const std::span<const std::uint8_t> values = valuesOf<const std::uint8_t>(buffer);
    return {static_cast<int>(buffer.shape[1]), static_cast<int>(buffer.shape[0]), {values.begin(), values.end()}};
}

void bindEnums(py::module_& module) {
    py::enum_<SampleType>(module, "SampleType")
        .value("uint8", SampleType::UInt8)
        .value("int8", SampleType::Int8)
        .value("uint16", SampleType::UInt16)
        .value("int16", SampleType::Int16)
        .value("uint32", SampleType::UInt32)
        .value("int32", SampleType::Int32)
        .value("float16", SampleType::Half)
        .value("float32", SampleType::Float)
        .value("float64", SampleType::Double);
}

void bindNoise(py::module_& module) {
    py::class_<NoisePoint>(module, "NoisePoint")
        .def(py::init<double, double>())
        .def_readonly("level", &NoisePoint::level)
        .def_readonly("sigma", &NoisePoint::sigma);
    py::class_<NoiseMap>(module, "NoiseMap")
        .def(py::init())
        .def(py::init<const Image&>())
        .def("columns", &NoiseMap::columns)
        .def("values", [](const NoiseMap& map) { return std::vector(map.values().begin(), map.values().end()); });
    py::class_<ChannelNoise>(module, "ChannelNoise")
        .def(py::init<std::vector<NoisePoint>, NoiseSpectrum, std::optional<double>, std::optional<double>,
                      std::vector<double>, NoiseMap>())
        .def_readwrite("tone", &ChannelNoise::tone)
        .def_readonly("curve", &ChannelNoise::curve)
        .def_readonly("spectrum", &ChannelNoise::spectrum)
        .def_readonly("black", &ChannelNoise::black)
        .def_readonly("ceiling", &ChannelNoise::ceiling)
        .def_readonly("spectrum_2d", &ChannelNoise::spectrum2d)
        .def_readonly("field", &ChannelNoise::field)
        .def_readonly("row_stripes", &ChannelNoise::rowStripes)
        .def_readonly("column_stripes", &ChannelNoise::columnStripes);
    py::class_<NoiseModel>(module, "NoiseModel")
        .def(py::init<std::vector<ChannelNoise>, bool, bool, std::optional<float>>())
        .def_property_readonly("channels", [](const NoiseModel& model) { return withOffset(model, 0).channels; })
        .def_readonly("colour", &NoiseModel::colour)
        .def_readonly("mosaic", &NoiseModel::mosaic)
        .def_readonly("peak", &NoiseModel::peak)
        .def_property(
            "enlargement", [](const NoiseModel& model) { return static_cast<int>(model.enlargement); },
            [](NoiseModel& model, int kind) { model.enlargement = static_cast<Enlargement>(kind); })
        .def("description", [](const NoiseModel& model) { return describe(model); })
        .def("map", &noiseMapOf, py::call_guard<py::gil_scoped_release>())
        .def("overall_sigma", &overallSigma, py::call_guard<py::gil_scoped_release>());
    module.attr("noise_frequencies") = noiseFrequencies;
}

/// For each row of the table, its name, keyword and kind, and the words that it takes.
py::list parameterRows() {
    constexpr std::array kinds{"switch", "number", "whole", "choice", "area", "file", "numbers", "blur"};
    py::list rows;
    for (const Parameter& row : parameterTable()) {
        rows.append(py::make_tuple(row.name, row.keyword, kinds.at(static_cast<std::size_t>(row.field.kind)),
                                   row.field.choices));
    }
    return rows;
}

void bindRestoration(py::module_& module) {
    module.attr("parameters") = parameterRows();
    py::class_<DenoiseOptions>(module, "DenoiseOptions")
        .def(py::init())
        .def("set",
             [](DenoiseOptions& options, const std::string& name, const std::string& text) {
                 Settings settings{options};
                 parameterNamed(name).set(settings, text);
                 options = settings.denoise;
             })
        .def_readwrite("noise", &DenoiseOptions::noiseProfile)
        .def_readwrite("noise_map", &DenoiseOptions::noiseMap)
        .def("set_strength_map", [](DenoiseOptions& options,
                                    const Image& picture) { options.strengthMap = strengthMapFrom(picture, picture); })
        .def("set_psf", [](DenoiseOptions& options, const std::vector<Image>& slices) { options.psf = Psf(slices); })
        .def_readwrite("dictionary", &DenoiseOptions::dictionary)
        .def_readwrite("mask", &DenoiseOptions::mask);
    module.def("estimate_noise", [](Job& job, const Series& series, const DenoiseOptions& options) {
        return job.run([&](const Progress& progress) {
            return estimateSeriesNoise(series, {options.noiseRegion, options.channels}, progress);
        });
    });
    module.def("inpaint", [](Job& job, const Image& image, const Mask& mask, const DenoiseOptions& options) {
        return job.run([&](const Progress& progress) {
            return inpaint(image, mask, {options.method, options.dictionary, options.seed}, progress);
        });
    });
}

} // namespace

void bindImages(py::module_& module) {
    bindEnums(module);
    module.def("require_within_limits", &requireWithinLimits);
    py::class_<Image>(module, "Image", py::buffer_protocol())
        .def(py::init(&imageFor))
        .def("offset", [](const Image& image) { return image.info().offset; })
        .def("round_keeping_sums", &roundKeepingSums, py::call_guard<py::gil_scoped_release>())
        .def_buffer(&samplesOf);
    py::class_<Mask>(module, "Mask").def(py::init(&maskOf)).def_static("of_pages", [](const std::vector<Mask>& pages) {
        return Mask::ofPages(pages);
    });
    py::class_<Series>(module, "Series").def(py::init<int, int, std::function<Image(int)>, double>());
    bindNoise(module);
    bindRestoration(module);
}

} // namespace patchlab::python
