#include "core/denoise/inpaint.h"
#include "core/image/mask_editing.h"
#include "core/image/planes.h"
#include "core/io/dictionary_file.h"
#include "core/noise/add_noise.h"
#include "core/pipeline/large_frames.h"
#include "core/support/parallel.h"
#include "core/support/platform.h"
#include "core/workflow/command_lines.h"
#include "core/workflow/denoise_file.h"
#include "core/workflow/noise_profile.h"
#include "core/workflow/record.h"
#include "tests/support/fixtures.h"

#include <opencv2/imgproc.hpp>

#include <thread>

using namespace patchlab;
using namespace patchlab::fixtures;

class PipelineTest : public QObject {
    Q_OBJECT

    Frames counted(const std::vector<StackAxis>& axes, int pages) {
        reads_.assign(pages, 0);
        return {pages, StackAxes(axes, pages), [this](int page, const Progress&) {
                    ++reads_[page];
                    return addNoise(scene_, 20, page);
                }};
    }

    const Image scene_ = greyPhoto(32);
    std::vector<int> reads_;

private slots:
    void eachParameterHasAFlagAndSurvivesTheCommand() {
        const QTemporaryDir folder;
        const auto at = [&](const char* name) { return folder.filePath(name).toStdString(); };
        const Image image = addNoise(colourPhoto(48), 10);
        store(image, folder.filePath("in.tif"));
        const DenoiseOptions files{.dictionary = denoise(image).dictionary,
                                   .noiseProfile = estimateNoise(image),
                                   .mask = erasedAtRandom({}, image, 0.02, 0)};
        writeDictionary(*files.dictionary, at("dictionary.npy"));
        writeNoiseProfile(*files.noiseProfile, at("profile.json"));
        writeImage(pictureOf(files.mask, image), at("mask.png"));
        const Image map = noiseMapOf(*files.noiseProfile, image);
        writeImage(map, at("map.tif"));
        const std::map<std::string_view, DenoiseOptions> withFile{
            {"strength-map",
             {.strengthMap = StrengthMap(48, 48, {files.mask.flags().begin(), files.mask.flags().end()})}},
            {"noise-map", {.noiseMap = NoiseMap(map)}},
            {"dictionary", {.dictionary = files.dictionary}},
            {"noise-profile", {.noiseProfile = files.noiseProfile}},
            {"mask", {.mask = files.mask}}};
        const QString help = runCli(folder.path(), {"denoise", "--help"}).out;
        for (const Parameter& parameter : parameterTable()) {
            const std::string flag = fmt::format("--{}", parameter.name);
            const Parameter::Field& field = parameter.field;
            Settings settings;
            if (field.kind == Parameter::Kind::File) {
                settings.denoise = withFile.at(parameter.name);
            } else {
                const std::array<std::string, 8> values{
                    "", "0.5", "7", "", "4,6,30,32", "", parameter.name == "optics" ? "1.4,520,1.5" : "65,200", "1.5"};
                parameter.set(settings,
                              field.choices.empty() ? values.at(static_cast<int>(field.kind)) : field.choices.back());
                VERIFY_CONTAINS(failureOf([&] { parameter.set(settings, "1e99"); }), "must be");
            }
            if (settings.denoise.optics) {
                settings.denoise.voxel = Voxel{65};
            }
            QVERIFY2(!field.same(settings, {}), flag.c_str());
            VERIFY_CONTAINS(help, flag.c_str());
            const std::string record = settingsRecord(settings, at("in.tif"));
            VERIFY_CONTAINS(record.c_str(), flag.c_str());
            const std::string line = commandLine("in.tif", "out.tif", settings,
                                                 {{"dictionary", "dictionary.npy"},
                                                  {"noise-profile", "profile.json"},
                                                  {"mask", "mask.png"},
                                                  {"noise-map", "map.tif"},
                                                  {"strength-map", "mask.png"}});
            QCOMPARE(runCli(folder.path(), QString::fromStdString(line + " --overwrite").split(' ').mid(1)).status, 0);
            VERIFY_CONTAINS(QString::fromLatin1(bytesOf(folder.filePath("out.tif"))).replace('\0', ' '),
                            record.c_str());
        }
    }

    void aPageIsReadAtMostTwice() {
        using enum AxisKind;
        for (const auto& axes : {std::vector<StackAxis>{{Time, 48}},
                                 {{Channel, 2}, {Time, 24}},
                                 {{Depth, 3}, {Time, 16}},
                                 {{Other, 48}}}) {
            const Pipeline pipeline(counted(axes, 48), {.method = Method::Fast});
            for (int page = 0; page < 48; ++page) {
                std::ignore = pipeline.render(page);
            }
            QCOMPARE_LE(std::ranges::max(reads_), 2);
        }
    }

    void newOptionsGiveWhatANewPipelineGives() {
        const Frames frames = counted({{AxisKind::Time, 4}}, 4);
        Pipeline pipeline(frames);
        const Mask mask = erasedAtRandom({}, scene_, 0.05, 0);
        for (const DenoiseOptions& options :
             std::vector<DenoiseOptions>{{.strength = 0.5},
                                         {.method = Method::Fast},
                                         {.method = Method::Fast, .seed = 1},
                                         {.mask = mask},
                                         {.method = Method::Sparse, .mask = mask},
                                         {.method = Method::Sparse, .strength = 0, .mask = mask},
                                         {.hotPixels = true},
                                         {},
                                         {.across = Across::None}}) {
            pipeline = pipeline.with(options);
            QVERIFY(sameBytes(pipeline.render(1).image, Pipeline(frames, options).render(1).image));
        }
    }

    void aLargeResultMayTakeThePlaceOfItsInput() {
        const float* memory = nullptr;
        const Frames frames(1, {}, [&](int, const Progress&) {
            Image image(2300, 2200, 4, {.rgb = true, .alpha = true});
            for (int channel = 0; channel < image.channels(); ++channel) {
                cv::resize(asMat(scene_, 0), asMat(image, channel), {image.width(), image.height()});
            }
            image = addNoise(image, 10);
            memory = image.samples().data();
            return image;
        });
        const Pipeline pipeline(frames, {.method = Method::Fast, .sigma = 10});
        const DenoiseResult apart = pipeline.render();
        const DenoiseResult inPlace = pipeline.renderInPlace();
        QCOMPARE(inPlace.image.samples().data(), memory);
        QVERIFY(sameBytes(inPlace.image, apart.image));
        QCOMPARE(inPlace.audit.removed, apart.audit.removed);
        VERIFY_NEAR(apart.audit.removed, 1, 0.05);
        const Region acrossStrips{1000, 0, 64, 2200};
        QCOMPARE_LT(largestDifference(pipeline.render(0, acrossStrips).image, apart.image.cropped(acrossStrips)), 2.5);
    }

    void threadsMayAskInAnyOrder() {
        const Frames frames = counted({{AxisKind::Time, 6}}, 6);
        const Pipeline shared(frames, {.method = Method::Fast});
        std::vector<Image> pages(6);
        withThreads(4, [&] { parallelFor(6, {}, [&](int i) { pages[i * 5 % 6] = shared.render(i * 5 % 6).image; }); });
        const Pipeline inTurn(frames, {.method = Method::Fast});
        for (int page = 0; page < 6; ++page) {
            QVERIFY(sameBytes(pages[page], inTurn.render(page).image));
        }
        VERIFY_CONTAINS(failureOf([&] { std::ignore = shared.render(6); }), "page");
    }

    void aReaderMayUseAllThreads() {
        std::atomic<int> nested = 0;
        static thread_local bool reading = false;
        const Frames frames(64, {}, [&](int, const Progress&) {
            reading = true;
            parallelFor(8, {}, [](int) { std::this_thread::sleep_for(std::chrono::microseconds(200)); });
            reading = false;
            return scene_;
        });
        withThreads(8, [&] {
            parallelFor(2048, {}, [&](int i) {
                nested += reading ? 1 : 0; // Asking now would wait for this thread's own lock.
                if (std::this_thread::sleep_for(std::chrono::microseconds(100)); !reading && i % 32 == 0) {
                    std::ignore = frames.page(i / 32);
                }
            });
        });
        QCOMPARE(nested.load(), 0);
    }

    void aDecoderThatIdlesIsEnded() {
        const auto idle = [] {
            std::this_thread::sleep_for(std::chrono::minutes(2));
            return std::string();
        };
        QVERIFY(!platform::runApart(idle, {}, 1, [] { return false; }).survived);
    }

    void nothingBeyondTheReachSwaysARegion() {
        const Region region{105, 103, 130, 134};
        for (Image photo : {addNoise(greyPhoto(340), 20), addNoise(colourPhoto(340), 20)}) {
            std::ranges::for_each(photo.samples(), [](float& value) { value = std::round(value); });
            for (DenoiseOptions options : std::vector<DenoiseOptions>{{.method = Method::Fast},
                                                                      {.method = Method::Fast, .keepFlux = true},
                                                                      {.method = Method::Sparse}}) {
                options.sigma = 20;
                const Frames frames(std::make_shared<const Image>(photo));
                const auto found = Pipeline(frames, options).seriesFindings();
                const Pipeline before(frames, options, found);
                const int reach = before.reach(0, region);
                QCOMPARE_LT(reach, 100);
                const auto swayedFrom = [&](int distance) {
                    auto changed = std::make_shared<Image>(photo);
                    const cv::Point margin(distance, distance);
                    const cv::Rect kept(asRect(region).tl() - margin, asRect(region).br() + margin);
                    for (int channel = 0; channel < photo.channels(); ++channel) {
                        // Values move within one span of ranks, so that the picture's levels stay.
                        const cv::Mat1f plane = asMat(photo, channel);
                        std::vector<float> sorted(plane.begin(), plane.end());
                        std::ranges::sort(sorted);
                        const float low = sorted[sorted.size() * 6 / 10];
                        const float high = sorted[sorted.size() * 19 / 20];
                        cv::Mat1f(low + high - plane).copyTo(asMat(*changed, channel), (plane > low) & (plane < high));
                        asMat(photo, channel)(kept).copyTo(asMat(*changed, channel)(kept));
                    }
                    return !sameBytes(Pipeline(Frames(changed), options, found).render(0, region).image,
                                      before.render(0, region).image);
                };
                QVERIFY(!swayedFrom(reach));
                QVERIFY(swayedFrom(4));
            }
        }
    }

    void aLargeFrameIsMeasuredWhereItHasData() {
        const auto blocksFor = [](const cv::Rect& data) {
            return blocksToMeasure({0, 0, 5000, 4000}, {}, [&](const Region& block) {
                Image part(block.width, block.height);
                if (const cv::Rect inside = data & asRect(block); !inside.empty()) {
                    cv::RNG(1).fill(asMat(part, 0)(inside - asRect(block).tl()), cv::RNG::NORMAL, 0, 1);
                }
                return part;
            });
        };
        QCOMPARE(blocksFor({0, 0, 5000, 4000}).front().size(), 3U);
        for (const cv::Rect data : {cv::Rect(1300, 1100, 300, 300), cv::Rect(4800, 0, 200, 4000)}) {
            for (const std::vector<Region>& row : blocksFor(data)) {
                QVERIFY(!(asRect(row.at(0)) & data).empty());
            }
        }
    }

    void eachPageMayHaveItsOwnMask() {
        const std::vector masks{erasedAtRandom({}, scene_, 0.1, 0), erasedAtRandom({}, scene_, 0.1, 1)};
        const DenoiseOptions options{.strength = 0, .mask = Mask::ofPages(masks)};
        const Frames frames = counted({}, 2);
        QVERIFY(sameBytes(Pipeline(frames, options).render(1).image, inpaint(*frames.page(1), masks[1])));
        VERIFY_CONTAINS(failureOf([&] { std::ignore = Pipeline(counted({}, 3), options).render(); }), "one for each");
    }
};

QTEST_GUILESS_MAIN(PipelineTest)
#include "pipeline_test.moc"
