#include "core/noise/add_noise.h"
#include "core/pipeline/pipeline.h"
#include "tests/support/fixtures.h"

using namespace patchlab;
using namespace patchlab::fixtures;

class TrainingTest : public QObject {
    Q_OBJECT

    static Dictionary learnedAtScale(const Image& eightBit, std::optional<double> sigma, double scale) {
        const Frames scaled(std::make_shared<Image>(rescaled(eightBit, scale)));
        return Pipeline(scaled, {.sigma = sigma ? std::optional(*sigma * scale) : std::nullopt}).findings().dictionary;
    }

private slots:
    void sampleTypeDoesNotChangeTheDictionary_data() {
        QTest::addColumn<bool>("colour");
        QTest::addColumn<int>("sigma");
        QTest::addColumn<bool>("blind");
        for (const bool colour : {false, true}) {
            for (const int sigma : {5, 15, 32}) {
                QTest::addRow("%s, %d, given", colour ? "colour" : "grey", sigma) << colour << sigma << false;
                QTest::addRow("%s, %d, blind", colour ? "colour" : "grey", sigma) << colour << sigma << true;
            }
        }
    }

    void sampleTypeDoesNotChangeTheDictionary() {
        QFETCH(bool, colour);
        QFETCH(int, sigma);
        QFETCH(bool, blind);
        const Image eightBit = roundedToEightBits(addNoise(colour ? colourPhoto() : greyPhoto(), sigma));
        const std::optional<double> given = blind ? std::nullopt : std::optional<double>(sigma);
        const Dictionary expected = learnedAtScale(eightBit, given, 1);
        for (const double scale : {257.0, 1 / 255.0}) {
            QVERIFY(std::ranges::equal(learnedAtScale(eightBit, given, scale).values(), expected.values()));
        }
    }
};

QTEST_GUILESS_MAIN(TrainingTest)
#include "training_test.moc"
