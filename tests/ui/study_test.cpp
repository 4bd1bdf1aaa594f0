#include "core/workflow/sealed_file.h"
#include "core/workflow/study.h"
#include "tests/support/window_driver.h"

#include <QLabel>
#include <QTextBrowser>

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
        VERIFY_CONTAINS(saidOf(QByteArray(whole).replace("study 4\n", "study 5\n")), "newer PatchLab");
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
        QCOMPARE(steps.size(), 5U);
        for (std::size_t kind = 0; kind < steps.size(); ++kind) {
            QCOMPARE(steps[kind].scene.index(), kind);
        }
        QCOMPARE(std::get<ExploreScene>(steps[0].scene).runs.at(0).settings.recipe.learning.atoms, 6);
        QVERIFY(std::get<PlaneScene>(steps[4].scene).replace && steps[4].caption == "Caption 5");
        QCOMPARE(user.runs().size(), 1);
        user.click("acceptOffer");
        for (int step = 1; step <= 5; ++step) {
            user.waitUntilIdle();
            QCOMPARE(user.message(), "");
            QCOMPARE(user.find<QTextBrowser>("lessonText").toPlainText(), QString("Caption %1").arg(step));
            user.find<QPushButton>("lessonNext").click();
        }
    }

    void aPlainCaptionOfFormatThreeStaysAsItWas() {
        const WindowDriver user;
        const std::string caption = "1. a*b*c_d_ <b>x~k~ y^2^ \\{K} &amp; [a](b) `c`\n# 2";
        const std::filesystem::path path = user.path("old.patchlab").toStdString();
        auto contents =
            unsealed({"study", 3}, bytesOf(PATCHLAB_SOURCE "/tests/ui/format-3.patchlab").toStdString()).first;
        contents["steps"][0]["caption"] = caption;
        contents["steps"][0]["enlarged"] = "plot";
        writeSealed({"study", 3}, contents, path);
        const LessonStep step = readStudy(path).steps.at(0);
        QTextDocument shown;
        shown.setHtml(lessonHtml(QString::fromStdString(step.caption), {{"K", "64"}}));
        QCOMPARE(shown.toPlainText().toStdString(), caption);
        QCOMPARE(step.panels.at(0), "plot");
    }

    void aStudyOfFormatFourOpens() {
        const Study study = readStudy(PATCHLAB_SOURCE "/tests/ui/format-4.patchlab");
        const WindowDriver user;
        user.window->open(PATCHLAB_SOURCE "/tests/ui/format-4.patchlab");
        user.waitUntilIdle();
        QVERIFY(user.runs().at(0).result && user.runs()[0].record.settings.recipe.prefilter);
        QCOMPARE(study.runs[0].measurements->atomShares.size(), 6);
        const LessonStep& step = study.steps.at(0);
        QVERIFY(step.caption == "Of *{K}* atoms" && step.pointsAt == "plot" &&
                step.panels == std::vector<std::string>{"plot"});
        QCOMPARE(std::get<ExploreScene>(step.scene).sidebar.at(0).recipe.learning.atoms, 6);

        const std::vector<LessonStep> steps = readStudy(PATCHLAB_SOURCE "/tests/ui/format-4-pursuit.patchlab").steps;
        QVERIFY(steps.at(0).scene == Scene(BallScene()) && steps.at(1).scene == Scene(PathScene{.penalty = 0.3}));
        QVERIFY(steps.at(2).scene == Scene(supportsOverview(30)));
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
