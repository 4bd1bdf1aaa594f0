#include "ui/lessons/lesson_column.h"

#include <QScrollBar>

#include <utility>

namespace patchlab::ui {
namespace {

/// As wide as a line that reads well, in type a little larger than the window's.
class ReadingPane final : public QTextBrowser {
public:
    ReadingPane() {
        setFrameShape(QFrame::NoFrame);
        setOpenExternalLinks(true);
        setFocusPolicy(Qt::TabFocus);
        document()->setDocumentMargin(0);
        document()->setDefaultStyleSheet("p, li { font-size: large; line-height: 118%; margin: 0 0 10px 0 }");
    }

    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }
    [[nodiscard]] QSize minimumSizeHint() const override {
        return {qRound(20.5 * fontMetrics().height()), 5 * fontMetrics().height()};
    }
};

} // namespace

LessonColumn::LessonColumn(const Lesson& lesson)
    : lesson_(lesson), parts_(new QVBoxLayout(this)), turns_(new QHBoxLayout), count_(noteLabel("lessonCount")),
      title_(named(headingLabel({}), "lessonTitle", {})), text_(named(new ReadingPane, "lessonText", {})),
      dots_(noteLabel("lessonDots")), back_(pushButton("lessonBack", tr("‹ Back"), tr("The step before (Alt+Left)."))),
      next_(primaryButton("lessonNext", tr("Next ›"), tr("The next step (Alt+Right)."))) {
    QToolButton* reset = toolButton("lessonSetUp", tr("Reset"), tr("Sets this step up again (Alt+Down)."));
    QToolButton* close = toolButton("lessonClose", tr("Close"), tr("Leaves the lesson, and shows all controls."));
    title_->setWordWrap(true);
    title_->setTextFormat(Qt::RichText);
    dots_->setAlignment(Qt::AlignCenter);
    back_->setShortcut(tr("Alt+Left"));
    back_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    next_->setShortcut(tr("Alt+Right"));
    reset->setShortcut(tr("Alt+Down"));
    auto* head = new QHBoxLayout;
    head->addWidget(count_, 1);
    head->addWidget(reset);
    head->addWidget(close);
    auto* heading = new QVBoxLayout;
    heading->addLayout(head);
    heading->addWidget(title_);
    turns_->addWidget(back_);
    turns_->addWidget(next_);
    parts_->setContentsMargins(16, 6, 14, 8);
    parts_->setSpacing(10);
    parts_->addLayout(heading);
    parts_->addWidget(text_, 1);
    parts_->addWidget(dots_);
    parts_->addLayout(turns_);
    setFlat(false);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    connect(back_, &QPushButton::clicked, this, [this] { emit turnWanted(-1); });
    connect(next_, &QPushButton::clicked, this, [this] { emit turnWanted(1); });
    connect(reset, &QToolButton::clicked, this, [this] { emit turnWanted(0); });
    connect(close, &QToolButton::clicked, this, &LessonColumn::closeWanted);
    connect(&lesson, &Lesson::changed, this, &LessonColumn::refresh);
    hide();
}

void LessonColumn::setFlat(bool flat) {
    parts_->setDirection(flat ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    turns_->setDirection(flat ? QBoxLayout::BottomToTop : QBoxLayout::LeftToRight);
    dots_->setVisible(!flat);
    title_->setMinimumWidth(flat ? 16 * fontMetrics().height() : 1);
    setSizePolicy(flat ? QSizePolicy::Preferred : QSizePolicy::Fixed,
                  flat ? QSizePolicy::Fixed : QSizePolicy::Preferred);
}

void LessonColumn::setNumbers(const Numbers& numbers) {
    if (std::exchange(numbers_, numbers) != numbers) {
        refresh();
    }
}

void LessonColumn::refresh() {
    constexpr int mostDots = 24;
    if (lesson_.steps().empty()) {
        return;
    }
    const LessonStep& step = lesson_.current();
    const int place = lesson_.position();
    const auto count = static_cast<int>(lesson_.steps().size());
    const QString where =
        (lesson_.builtIn() > 0 ? tr("Lesson %1, step %2 of %3").arg(lesson_.builtIn()) : tr("Step %1 of %2"))
            .arg(place + 1)
            .arg(count);
    const int scrolled = where == count_->text() ? text_->verticalScrollBar()->value() : 0;
    count_->setText(where);
    title_->setText("<h2>" + QString::fromStdString(step.title).toHtmlEscaped() + "</h2>");
    title_->setAccessibleName(QString::fromStdString(step.title));
    if (const QString html = lessonHtml(QString::fromStdString(step.caption), numbers_);
        std::exchange(html_, html) != html) {
        text_->setHtml(html);
        text_->verticalScrollBar()->setValue(scrolled);
    }
    dots_->setText(count > mostDots ? QString()
                                    : QString("●").repeated(place + 1) + QString("○").repeated(count - place - 1));
    back_->setEnabled(lesson_.has(place - 1));
    next_->setEnabled(lesson_.has(place + 1) || lesson_.leadsOn());
    const QKeySequence keys = next_->shortcut(); // A new text drops them.
    next_->setText(lesson_.leadsOn() ? tr("Lesson %1 ›").arg(lesson_.builtIn() + 1) : tr("Next ›"));
    next_->setShortcut(keys);
}

} // namespace patchlab::ui
