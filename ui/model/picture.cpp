#include "ui/model/picture.h"

#include <QThreadPool>

namespace patchlab::ui {

Picture makePicture(Image image, const Progress& progress) {
    static QThreadPool freeing;
    return {new Pyramid(std::move(image), progress),
            [](const Pyramid* unused) { freeing.start([unused] { delete unused; }); }};
}

} // namespace patchlab::ui
