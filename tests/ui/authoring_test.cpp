#include "core/io/dictionary_file.h"
#include "core/workflow/study.h"
#include "tests/support/window_driver.h"
#include "ui/lessons/teacher.h"
#include "ui/views/figure_layout.h"
#include "ui/views/panel.h"
#include "ui/views/ring.h"

#include <QDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QSvgRenderer>

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

/// A lecturer's own lessons, and the figures and pages that leave the window.
class AuthoringTest : public QObject {
    Q_OBJECT

    static void captureStep(
        const WindowDriver& user, const QString& title, const QString& text = {},
        const std::function<void()>& choose = [] {}) {
        user.trigger("captureStep");
        user.find<QLineEdit>("stepTitle").setText(title);
        user.find<QPlainTextEdit>("stepCaption").setPlainText(text);
        choose();
        user.find<QDialog>("stepDialog").accept();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }

    static void learnOnAPhoto(const WindowDriver& user, const QString& name = "photo.png") {
        user.open(colourPhoto(64), name);
        user.type("addedSigma", "12");
        user.type("iterations", "5");
        user.click("run");
        user.waitUntilIdle();
    }

    static QString textOf(const WindowDriver& user) { return user.find<QTextBrowser>("lessonText").toPlainText(); }

private slots:
    void markdownHasIndicesAndNumbersAndNothingThatRunsOrLoads();

    void aLessonIsCapturedSavedAndGivenElsewhere() {
        const WindowDriver lecturer;
        QDir(lecturer.folder.path()).mkdir("talk");
        learnOnAPhoto(lecturer, "talk/photo.png");
        lecturer.click("stepBack");
        lecturer.click("updateTab");
        lecturer.clickAtom(0, 3);
        captureStep(lecturer, "Explore", "<b>At *{iteration}*</b>", [&] {
            lecturer.find<QCheckBox>("show-pictures").setChecked(false);
            lecturer.choose("stepPointsAt", "Step");
        });
        lecturer.switchTo("Denoise");
        lecturer.type("keep-grain", "0.25");
        captureStep(lecturer, "Denoise");
        lecturer.switchTo("Theory");
        lecturer.click("run");
        lecturer.waitUntilIdle();
        captureStep(lecturer, "Theory");
        lecturer.click("planeTab");
        lecturer.choose("planePreset", "Freed by replacement");
        captureStep(lecturer, "Plane");
        lecturer.trigger("stepEarlier");
        for (const char* tab : {"supportsTab", "pathTab", "ballTab"}) {
            lecturer.click(tab);
            lecturer.waitUntilIdle();
            captureStep(lecturer, tab);
        }
        const std::vector<LessonStep> steps = lecturer.window->shell().lesson.steps();
        QCOMPARE(steps.at(2).title, "Plane");
        QCOMPARE_LE(lecturer.window->minimumSizeHint().width(), 1280);
        QVERIFY(!lecturer.window->close());
        lecturer.answerQuestion(QMessageBox::Cancel);
        lecturer.save("saveStudy", "talk/lesson.patchlab");
        QVERIFY(readStudy(lecturer.path("talk/lesson.patchlab").toStdString()).steps == steps);

        const WindowDriver user;
        QVERIFY(QDir().rename(lecturer.path("talk"), user.path("moved")));
        user.window->open(user.path("moved/lesson.patchlab"));
        user.waitUntilIdle();
        user.click("acceptOffer");
        user.waitUntilIdle();
        QCOMPARE(textOf(user), "<b>At 4</b>");
        QVERIFY(!user.find<Panel>("pictures").isVisible() && user.find<Panel>("plot").isVisible());
        QCOMPARE(user.find<Ring>("ring").target()->objectName(), "stepForward");
        user.click("stepBack");
        QCOMPARE(textOf(user), "<b>At 3</b>");
        user.click("lessonSetUp");
        for (LessonStep step : steps) {
            user.waitUntilIdle();
            QCOMPARE(user.message(), "");
            if (ScenePicture* picture = scenePicture(step.scene)) {
                QCOMPARE(user.window->shell().document.input().added.sigma, 12);
                *picture = {};
            }
            QVERIFY2(user.window->workspace().scene() == step.scene, step.title.c_str());
            user.find<QPushButton>("lessonNext").click();
        }
        user.save("exportWebPage", "talk.html");
        QCOMPARE(user.message(), "");
        const QByteArray page = bytesOf(user.path("talk.html"));
        QVERIFY(page.count("<section") == 7 && page.contains("&lt;b&gt;At") && page.contains("<h1>talk</h1>"));
    }

    void aStepKeepsTheSidebarBesideALoadedDictionary() {
        const WindowDriver user;
        user.open(colourPhoto(48), "photo.png");
        writeDictionary(dctBasis(6), user.path("d.npy").toStdString());
        user.save("loadDictionary", "d.npy");
        user.choose("preset", "Paper, S = 3 and 5");
        user.type("iterations", "3");
        user.find<QCheckBox>("colour").setChecked(true);
        user.click("run");
        user.waitUntilIdle();
        captureStep(user, "Mixed");
        user.choose("preset", "Denoising");
        user.click("lessonSetUp");
        user.waitUntilIdle();
        QCOMPARE(user.runs().size(), 3);
        QCOMPARE(user.find<QComboBox>("preset").currentText(), "Paper, S = 3 and 5");
        QVERIFY(user.find<QCheckBox>("colour").isChecked() && user.find<QSpinBox>("iterations").value() == 3);
    }

    void wordsNeverStandOverAnotherStepsPicture() {
        const WindowDriver user;
        for (const QString name : {"a", "b", "c"}) {
            learnOnAPhoto(user, name + ".png");
            captureStep(user, name, name);
        }
        user.click("pin");
        user.click("lessonBack");
        user.answerQuestion(QMessageBox::Cancel);
        QCOMPARE(textOf(user), "c");
        user.click("pin");
        QFile::remove(user.path("b.png"));
        user.click("lessonBack");
        QCOMPARE(textOf(user), "c");
        user.waitUntilIdle();
        VERIFY_CONTAINS(user.message(), "b.png");
        QVERIFY(textOf(user) == "b" && user.window->workspace().parts().isEmpty());
        user.click("lessonBack");
        user.waitUntilIdle();
        QVERIFY(textOf(user) == "a" && user.window->shell().document.source().name == "a.png");
        user.save("exportWebPage", "broken.html");
        VERIFY_CONTAINS(user.message(), "b.png");
        QVERIFY(!QFile::exists(user.path("broken.html")));
    }

    void everyViewExportsAsAFigure() {
        const WindowDriver user;
        learnOnAPhoto(user);
        user.clickPixel("noisyView", {30, 30});
        const auto wordsIn = [&](const QString& panel) {
            user.waitUntilIdle();
            user.click(panel + "Export");
            user.answerDialog(user.path("view.svg"));
            user.waitUntilIdle();
            const QByteArray drawing = bytesOf(user.path("view.svg"));
            return QFile::remove(user.path("view.svg")) && QSvgRenderer(drawing).isValid() ? QString(drawing)
                                                                                           : QString();
        };
        VERIFY_CONTAINS(wordsIn("inspector"), "so far");
        VERIFY_CONTAINS(wordsIn("pictures"), "Denoised");
        VERIFY_CONTAINS(wordsIn("plot"), "rank");
        QCOMPARE(wordsIn("dictionaries").count("<image"), 256);
        user.clickAtom(0, 1);
        VERIFY_CONTAINS(wordsIn("inspector"), "Spectrum");
        for (const auto& [tab, words] : {std::pair("updateTab", "new atom"), {"runsTab", "Coherence"}}) {
            user.click(tab);
            VERIFY_CONTAINS(wordsIn("inspector"), words);
        }
        user.switchTo("Denoise");
        VERIFY_CONTAINS(wordsIn("result"), "Before");
        user.switchTo("Theory");
        user.click("run");
        VERIFY_CONTAINS(wordsIn("crossGramsPanel"), "recovered");
        VERIFY_CONTAINS(wordsIn("conditionsPanel"), "Coherence");
        user.click("planeTab");
        QCOMPARE_GT(wordsIn("plane").count("<circle"), 90);
        user.click("phaseTab");
        user.find<QLineEdit>("phaseValues0").setText("400");
        user.find<QLineEdit>("phaseValues1").setText("3, 12");
        user.click("run");
        VERIFY_CONTAINS(wordsIn("phase"), "S = 12");
    }

    void aSlideIsFilledAndNoFigureCoversAnother() {
        for (int squares = 1; squares <= 9; ++squares) {
            std::vector<Figure> figures(squares, {.size = {400, 400}});
            figures.insert(figures.begin() + 1, {.size = {512, 288}, .kind = Figure::Kind::Chart});
            const FigurePlaces placed = placeOnSheet(figures, {816, 459});
            QCOMPARE(placed.places.size(), figures.size());
            double covered = 0;
            for (const auto& [figure, place] : placed.places) {
                QVERIFY(QRectF({}, placed.sheet).contains(place));
                QCOMPARE(std::ranges::count_if(
                             placed.places, [own = place](const auto& other) { return other.second.intersects(own); }),
                         1);
                covered += place.width() * (place.height() + FigurePlaces::captionHeight);
            }
            QCOMPARE_GT(covered / 816 / 459, 0.7);
        }
    }

    void theCommandLineRefusesWhatIsNoStudyAndReplacesNothing() {
        const WindowDriver user;
        const auto saidTo = [&](const QStringList& arguments) {
            QProcess program;
            program.setWorkingDirectory(user.folder.path());
            program.start(PATCHLAB_WINDOW, arguments);
            program.waitForFinished(600'000);
            return QString("%1 %2").arg(program.exitCode()).arg(QString(program.readAllStandardError()));
        };
        storeBytes("mine", user.path("page.html"));
        VERIFY_CONTAINS(saidTo({"--export", "page.html"}), "1 error: page.html already exists");
        VERIFY_CONTAINS(saidTo({"a.png", "--export", "new.html"}), "a.png is no study");
        VERIFY_CONTAINS(saidTo({"gone.patchlab", "--export", "new.html"}), "gone.patchlab");
        QVERIFY(bytesOf(user.path("page.html")) == "mine" && !QFile::exists(user.path("new.html")));
        QCOMPARE(saidTo({PATCHLAB_SOURCE "/tests/ui/format-1.patchlab", "--export", "page.html", "--overwrite"}), "0 ");
        QCOMPARE(bytesOf(user.path("page.html")).count("<section"), 1);
    }
};

// moc cannot read raw strings, so this comes after the class.
void AuthoringTest::markdownHasIndicesAndNumbersAndNothingThatRunsOrLoads() {
    const Numbers numbers{{"K", "<64>"}};
    for (const auto& [markdown, html] : std::vector<std::pair<QString, QString>>{
             {"*a* **b** ψ~k~ x^2^", "<p><i>a</i> <b>b</b> ψ<sub>k</sub> x<sup>2</sup></p>"},
             {R"({K} {other} \{K} a\~b\~ `{K}`)",
              R"(<p><span data-number="K">&lt;64&gt;</span> {other} {K} a~b~ <code>{K}</code></p>)"},
             {"- a\n- b\n\nc", "<ul><li>a</li><li>b</li></ul><p>c</p>"},
             {"<script>alert(1)</script> <img src=x>",
              "<p>&lt;script&gt;alert(1)&lt;/script&gt; &lt;img src=x&gt;</p>"},
             {"[a](javascript:alert(1)) [b](file:///etc/passwd)", "<p>a b</p>"},
             {R"([a](https://example.org/"x))", R"(<p><a href="https://example.org/%22x">a</a></p>)"}}) {
        QCOMPARE(lessonHtml(markdown, numbers), html);
    }
    QVERIFY(!lessonHtml("![a](https://example.org/a.png)", {}).contains("example.org"));
}

QTEST_MAIN(AuthoringTest)
#include "authoring_test.moc"
