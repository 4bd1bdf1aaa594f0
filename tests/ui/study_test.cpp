#include "tests/support/window_driver.h"

#include <QLabel>

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

class StudyTest : public QObject {
    Q_OBJECT

private slots:
    void troubleWithAStudyIsExplained() {
        const WindowDriver user;
        user.open(greyPhoto(64), "photo.png");
        user.click("run");
        user.waitUntilIdle();
        user.save("saveStudy", "study.patchlab");
        const QByteArray whole = bytesOf(user.path("study.patchlab"));
        const auto saidOf = [&](const QByteArray& bytes) {
            user.window->open(storeBytes(bytes, user.path("study.patchlab")));
            user.waitUntilIdle();
            return user.message();
        };
        VERIFY_CONTAINS(saidOf(whole.chopped(1)), "damaged");
        VERIFY_CONTAINS(saidOf(QByteArray(whole).replace(5000, 4, "oops")), "damaged");
        VERIFY_CONTAINS(saidOf(""), "not a PatchLab study");
        VERIFY_CONTAINS(saidOf(QByteArray(whole).replace("study 3\n", "study 4\n")), "newer PatchLab");
        QFile::rename(user.path("photo.png"), user.path("moved.png"));
        VERIFY_CONTAINS(saidOf(whole), "has been moved");
        store(greyPhoto(65), user.path("photo.png"));
        VERIFY_CONTAINS(saidOf(whole), "pixels have changed");
        QCOMPARE(user.runs().size(), 1);
        user.click("acceptOffer");
        user.answerDialog(user.path("moved.png"));
        user.waitUntilIdle();
        QCOMPARE(user.message(), "");
        QVERIFY(user.runs().at(0).pinned && user.runs().at(0).result);
    }

    void aStudyOfFormatThreeOpens() {
        const WindowDriver user;
        user.window->open(PATCHLAB_SOURCE "/tests/ui/format-3.patchlab");
        user.waitUntilIdle();
        const std::vector<LessonStep>& steps = user.window->shell().lesson.steps();
        QCOMPARE(steps.size(), std::variant_size_v<Scene>);
        for (std::size_t kind = 0; kind < steps.size(); ++kind) {
            QCOMPARE(steps[kind].scene.index(), kind);
        }
        QCOMPARE(std::get<ExploreScene>(steps[0].scene).runs.at(0).settings.recipe.learning.atoms, 6);
        QVERIFY(std::get<PlaneScene>(steps[4].scene).replace && steps[4].caption == "Caption 5");
        QCOMPARE(user.runs().size(), 1);
    }

    void aStudyOfFormatTwoOpens() {
        const WindowDriver user;
        user.window->open(PATCHLAB_SOURCE "/tests/ui/format-2.patchlab");
        user.waitUntilIdle();
        const RunRecord& record = user.runs().at(0).record;
        QVERIFY(record.settings.recipe.learning.learner == Learner::Mod && record.settings.recipe.learning.colour);
        QCOMPARE(record.curve.size(), 3);
        QVERIFY(record.name == "mine" && !record.measurements->onNoisyImage);
    }

    void aStudyOfFormatOneOpens() {
        const WindowDriver user;
        user.window->open(PATCHLAB_SOURCE "/tests/ui/format-1.patchlab");
        user.waitUntilIdle();
        QCOMPARE(user.message(), "");
        const RunRecord& record = user.runs().at(0).record;
        const RunSettings expected{
            10,
            {Preset::Paper, {.atoms = 6, .sparsity = 1, .iterations = 4, .patchSize = 4, .seed = 7, .adaptive = true}},
            3,
            Method::Sparse};
        QVERIFY(record.settings == expected);
        QCOMPARE(record.history.iterates().size(), 5);
        QCOMPARE(record.history.latest().places.size(), record.history.latest().dictionary.atomCount());
        QCOMPARE(record.measurements->decay.errors.size(), 3);
        QCOMPARE_GT(record.quality->psnr, 28.0);
        VERIFY_CONTAINS(user.find<QLabel>("caveat").text(), "noisy image");
    }
};

QTEST_MAIN(StudyTest)
#include "study_test.moc"
