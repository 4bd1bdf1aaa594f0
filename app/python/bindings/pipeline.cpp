#include "app/python/bindings/bindings.h"

#include "core/denoise/series.h"
#include "core/pipeline/pipeline.h"
#include "core/pipeline/stages.h"

namespace patchlab::python {
namespace {

template <typename Values>
auto listOf(const Values& values) {
    return std::vector(values.begin(), values.end());
}

/// Turns a value into what `pickle` knows, or fills one from that. One list of the fields serves both ways.
class Packer {
public:
    explicit Packer(const std::optional<py::list>& packed = {})
        : reading_(packed), items_(packed.value_or(py::list())) {}

    py::list operator()(SeriesFindings& all) {
        NoiseModel& model = all.model;
        std::size_t channels = model.channels.size();
        int dimension = all.dictionary.dimension();
        std::vector atoms = listOf(all.dictionary.values());
        fields(all.sigma, all.steadyVariance, all.ricianSigmas, all.subspace.sigmas, all.subspace.axes,
               all.subspace.unshared, model.colour, model.mosaic, model.peak, model.offset, model.staying, channels,
               dimension, atoms);
        all.dictionary = Dictionary(dimension, atoms);
        model.channels.resize(channels);
        for (ChannelNoise& channel : model.channels) {
            visit(channel);
        }
        all.manner.resize(channels);
        for (auto& [tails, smoothing] : all.manner) {
            fields(tails.dark, tails.bright, smoothing.width, smoothing.share);
        }
        return items_;
    }

private:
    void visit(ChannelNoise& noise) {
        std::size_t points = noise.curve.size();
        int columns = noise.field.columns();
        std::vector factors = listOf(noise.field.values());
        fields(noise.spectrum, noise.black, noise.ceiling, noise.spectrum2d, noise.rowStripes, noise.columnStripes,
               points, columns, factors);
        if (columns > 0) {
            noise.field = {columns, static_cast<int>(factors.size()) / columns, factors};
        }
        noise.curve.resize(points);
        for (NoisePoint& point : noise.curve) {
            fields(point.level, point.sigma);
        }
    }

    template <typename... Fields>
    void fields(Fields&... values) {
        ((reading_ ? static_cast<void>(values = items_[next_++].template cast<Fields>()) : items_.append(values)), ...);
    }

    bool reading_;
    py::list items_;
    std::size_t next_ = 0;
};

} // namespace

/// Findings cross as lists of numbers, which can go to other machines.
void bindPipeline(py::module_& module) {
    module.attr("frames_each_side") = framesEachSide;
    module.attr("fewest_bands") = fewestBands;
    module.def("find", [](Job& job, const Series& series, const DenoiseOptions& options) {
        SeriesFindings found = job.run(
            [&](const Progress& progress) { return *Pipeline(framesOf(series), options).seriesFindings(progress); });
        return Packer()(found);
    });
    module.def("denoise", [](Job& job, const Series& series, const DenoiseOptions& options,
                             const std::optional<py::list>& packed, const std::vector<int>& pages,
                             const std::array<int, 4>& area, const py::function& write) {
        const auto found = packed ? std::make_shared<SeriesFindings>() : nullptr;
        if (found) {
            Packer{packed}(*found);
        }
        job.run([&](const Progress& progress) {
            const Pipeline pipeline(framesOf(series), options, found);
            for (std::size_t index = 0; index < pages.size(); ++index) {
                DenoiseResult result = pipeline.render(pages[index], Region{area[0], area[1], area[2], area[3]},
                                                       progress.step(index, pages.size()));
                const py::gil_scoped_acquire locked;
                write(pages[index], std::move(result.image), result.notice,
                      py::make_tuple(result.audit.flux, result.audit.removed, result.audit.suspect));
            }
        });
    });
}

} // namespace patchlab::python
