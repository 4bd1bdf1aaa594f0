#include "app/python/bindings/bindings.h"

#include "core/denoise/series.h"
#include "core/image/importing.h"
#include "core/pipeline/large_frames.h"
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
        std::size_t magnitudes = all.magnitudes.size();
        auto enlargement = static_cast<int>(model.enlargement);
        std::vector atoms = listOf(all.dictionary.values());
        fields(all.sigma, all.steadyVariance, magnitudes, enlargement, all.subspace.weights, all.subspace.means,
               all.subspace.sigmas, all.subspace.axes, all.subspace.unshared, model.colour, model.mosaic, model.peak,
               model.offset, model.staying, channels, dimension, atoms);
        all.dictionary = Dictionary(dimension, atoms);
        model.channels.resize(channels);
        for (ChannelNoise& channel : model.channels) {
            visit(channel);
        }
        model.enlargement = static_cast<Enlargement>(enlargement);
        all.magnitudes.resize(magnitudes);
        for (auto& [sigma, coils] : all.magnitudes) {
            fields(sigma, coils);
        }
        all.manner.resize(channels);
        for (auto& [tails, smoothing, pooling, darkening] : all.manner) {
            fields(tails.dark, tails.bright, smoothing.width, smoothing.share, pooling, darkening);
        }
        fields(all.filters.side, all.filters.colours, all.filters.gains, all.filters.offsets);
        std::array sides{all.psf.width(), all.psf.height(), all.psf.depth(), all.psf.channels()};
        std::vector blur = listOf(all.psf.values());
        fields(sides, blur);
        all.psf = blur.empty() ? Psf() : Psf(sides[0], sides[1], sides[2], sides[3], blur);
        return items_;
    }

private:
    void visit(ChannelNoise& noise) {
        std::size_t points = noise.curve.size();
        int columns = noise.field.columns();
        std::vector factors = listOf(noise.field.values());
        fields(noise.spectrum, noise.black, noise.ceiling, noise.spectrum2d, noise.rowStripes, noise.columnStripes,
               noise.tone, points, columns, factors);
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

/// An array is in memory already, so its bands may take as much as those within a page.
Frames framesOfArray(const Series& series, int bands) {
    Frames frames = framesOf(series, bands);
    frames.roomForBands = maxImageSamples;
    return frames;
}

} // namespace

/// Findings cross as lists of numbers, which can go to other machines.
void bindPipeline(py::module_& module) {
    module.attr("frames_each_side") = framesEachSide;
    module.attr("fewest_bands") = fewestBands;
    module.attr("frame_period") = framePeriod;
    using Area = std::array<int, 4>;
    module.def("blocks_to_measure", [](int width, int height, const DenoiseOptions& options,
                                       const std::function<Image(Area)>& read) {
        const auto areaOf = [](const Region& block) { return Area{block.x, block.y, block.width, block.height}; };
        std::vector<std::vector<Area>> rows;
        for (const std::vector<Region>& row :
             blocksToMeasure({0, 0, width, height}, options.noiseRegion,
                             [&](const Region& block) { return read(areaOf(block)); })) {
            std::ranges::transform(row, std::back_inserter(rows.emplace_back()), areaOf);
        }
        return rows;
    });
    module.def("find", [](Job& job, const Series& series, int bands, const DenoiseOptions& options) {
        auto [found, reach] = job.run([&](const Progress& progress) {
            const Pipeline pipeline(framesOfArray(series, bands), options);
            const SeriesFindings shared = *pipeline.seriesFindings(progress);
            return std::pair(shared, pipeline.reach(0, {0, 0, framePeriod, framePeriod}, progress));
        });
        return std::tuple(Packer()(found), !found.subspace.empty(), reach);
    });
    module.def("denoise", [](Job& job, const Series& series, int bands, const DenoiseOptions& options,
                             const std::optional<py::list>& packed, const std::vector<int>& pages, const Area& area,
                             const py::function& write) {
        const auto found = packed ? std::make_shared<SeriesFindings>() : nullptr;
        if (found) {
            Packer{packed}(*found);
        }
        job.run([&](const Progress& progress) {
            const Pipeline pipeline(framesOfArray(series, bands), options, found);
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
