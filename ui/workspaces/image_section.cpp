#include "ui/workspaces/image_section.h"

#include "core/workflow/shot.h"
#include "ui/views/viewport.h"
#include "ui/workspaces/stack_controls.h"

namespace patchlab::ui {
namespace {

QString summaryOf(const Image& image) {
    const ImageInfo& info = image.info();
    const QRect stored(0, 0, image.width(), image.height());
    const QSize size = uprightTransform(stored.size(), info.orientation).mapRect(stored).size();
    const QString kind = info.rgb                       ? QObject::tr("colour")
                         : image.pictureChannels() == 1 ? QObject::tr("grey")
                                                        : QObject::tr("%1 channels").arg(image.pictureChannels());
    constexpr std::array depths{"8-bit", "8-bit", "16-bit", "16-bit", "32-bit", "32-bit", "float", "float", "float"};
    QStringList lines{QString("%1×%2 %3, %4")
                          .arg(size.width())
                          .arg(size.height())
                          .arg(kind, depths.at(static_cast<int>(info.sampleType)))};
    QStringList details;
    for (const std::string& detail : shotDetailsOf(image)) {
        constexpr int longest = 60;
        details << QString::fromStdString(detail).simplified().left(longest);
    }
    return (details.isEmpty() ? lines : lines << details.join(", ")).join('\n');
}

} // namespace

void addImageSection(Sidebar& sidebar, Document& document, std::function<bool()> busy) {
    QLabel* name = noteLabel("imageName", QObject::tr("None yet"));
    name->setForegroundRole(QPalette::WindowText);
    QLabel* summary = noteLabel("imageSummary");
    sidebar.addHeading(QObject::tr("Input"));
    sidebar.form().addRow(name);
    sidebar.form().addRow(summary);
    sidebar.form().addRow(new StackControls(document, std::move(busy)));
    QObject::connect(&document, &Document::sourceChanged, &sidebar, [&document, name, summary] {
        name->setText(document.source().name);
        const Image& image = document.source().picture->image();
        summary->setText(document.source().window == 0 ? summaryOf(image)
                         : image.height() == 1
                             ? QObject::tr("A recording of %L1 values").arg(image.width())
                             : QObject::tr("%L1 rows of %L2 values").arg(image.height()).arg(image.width()));
    });
}

} // namespace patchlab::ui
