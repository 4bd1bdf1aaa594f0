#include "core/noise/weighing.h"
#include "core/support/random.h"
#include "tests/support/fixtures.h"

using namespace patchlab;

class WeighingTest : public QObject {
    Q_OBJECT

    static double photons(double level) { return std::sqrt(4 + 2 * level); }

private slots:
    void aLineIsFoundFromAnyStart() {
        Testimony evidence;
        for (const double level : {10, 30, 60, 110, 180}) {
            evidence.readings.push_back({level, photons(level), 0.01});
        }
        for (const double start : {0.1, 10.0, 1000.0}) {
            const ChannelNoise fit = weighed(evidence, {.curve = {{0, start}, {200, start}}, .pointDoubt = 2});
            VERIFY_NEAR(fit.curve.front().sigma / photons(0), 1, 0.03);
            VERIFY_NEAR(fit.curve.back().sigma / photons(200), 1, 0.01);
            QVERIFY(fit.field.empty());
        }
    }

    void aHighReadingCountsLessThanALowOne() {
        const auto fitBeside = [](double odd) {
            const Testimony evidence{{{0, 10, 0.05}, {0, 10, 0.05}, {0, 10, 0.05}, {0, odd, 0.05}}};
            return weighed(evidence, {{{0, 10}}}).curve.front().sigma;
        };
        QCOMPARE_LT(fitBeside(20), 10.2);
        QCOMPARE_LT(fitBeside(5), 9);
    }

    void aBoundOnlyLowers() {
        const auto fitUnder = [](double bound) {
            const Testimony evidence{{{.sigma = bound, .doubt = 0.01, .bound = true}}};
            return weighed(evidence, {{{0, 10}}, 0.1, 0.1}).curve.front().sigma;
        };
        for (const double bound : {0.5, 5.0, 9.5}) {
            VERIFY_NEAR(fitUnder(bound) / bound, 1, 0.02);
        }
        for (const double bound : {10.2, 30.0, double{INFINITY}}) {
            QCOMPARE(fitUnder(bound), 10.0);
        }
    }

    void aPointWithoutReadingsFollowsTheOthers() {
        const Prior guess{{{0, 4}, {100, 8}, {200, 12}}, 1, 0.01};
        const ChannelNoise fit = weighed({{{0, 6, 0.001}, {100, 12, 0.001}, {200, 99}}}, guess);
        VERIFY_NEAR(fit.curve.back().sigma, 18, 0.1);
        QCOMPARE(weighed({{{100, 99}}}, guess).curve, guess.curve);
    }

    void aFieldWithASeamIsToldFromTheCurve() {
        constexpr int side = 24;
        const auto factorAt = [](int cell) { return cell % side < 10 ? 0.4 : 1; };
        Random random(1, Stream::Noise);
        Testimony evidence{.cells = {side, side}};
        for (int cell = 0; cell < side * side; ++cell) {
            const auto level = static_cast<double>(20 + random.below(200));
            const double sigma = photons(level) * factorAt(cell) * std::exp(0.05 * random.normal());
            evidence.readings.push_back({level, sigma, 0.05, cell});
        }
        const ChannelNoise fit = weighed(evidence, levelPrior(evidence));
        for (const Reading& reading : evidence.readings) {
            const double found = sigmaAt(fit, reading.level) * fit.field.values()[reading.cell];
            VERIFY_NEAR(found / (photons(reading.level) * factorAt(reading.cell)), 1, 0.15);
        }
    }
};

QTEST_GUILESS_MAIN(WeighingTest)
#include "weighing_test.moc"
