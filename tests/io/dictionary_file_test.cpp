#include "core/io/dictionary_file.h"
#include "tests/io/scratch_folder.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>
#include <random>

using namespace patchlab;
using namespace patchlab::testing;

namespace {

std::string npy(const std::string& type, bool fortran, const std::string& shape, const std::string& data) {
    const std::string header = "{'descr': '" + type + "', 'fortran_order': " + (fortran ? "True" : "False") +
                               ", 'shape': (" + shape + "), }\n";
    return std::string("\x93NUMPY\x01\0", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

/// As a matrix with atoms in columns in Fortran order, or with atoms in rows in C order.
std::string atomAfterAtom(const Dictionary& dictionary, int first = 0, float factor = 1) {
    std::vector<float> values(dictionary.atom(first).begin(), dictionary.values().end());
    std::ranges::transform(values, values.begin(), [&](float value) { return value * factor; });
    return bytesOf(values);
}

template <typename T>
std::string pixelAfterPixel(const Dictionary& dictionary) {
    std::vector<T> values;
    for (int i = 0; i < dictionary.dimension(); ++i) {
        for (int k = 0; k < dictionary.atomCount(); ++k) {
            values.push_back(dictionary.atom(k)[i]);
        }
    }
    return bytesOf(values);
}

} // namespace

class DictionaryFileTest : public QObject {
    Q_OBJECT

    Dictionary read(const std::string& bytes) const { return readDictionary(folder_.put("d.npy", bytes)); }
    std::string refusal(const std::string& bytes) const {
        return failureOf([&] { return read(bytes); });
    }

    ScratchFolder folder_;

private slots:
    void writesWhatNumPyExpects() {
        const Dictionary dictionary = dctDictionary(8, 100);
        writeDictionary(dictionary, folder_ / "written.npy");
        const std::string bytes = contents(folder_ / "written.npy");
        QCOMPARE(bytes.substr(0, 10), std::string("\x93NUMPY\x01\0\x76\0", 10));
        VERIFY_MENTIONS(bytes.substr(10, 118), "{'descr': '<f4', 'fortran_order': False, 'shape': (64, 100), }");
        QCOMPARE(bytes.substr(127), '\n' + pixelAfterPixel<float>(dictionary));
        VERIFY_MENTIONS(failureOf([&] { writeDictionary(dictionary, folder_ / "written.npy"); }), "already exists");
        VERIFY_MENTIONS(failureOf([&] { writeDictionary(dictionary, folder_ / "d.txt"); }), ".npy");
    }

    void readsItsOwnFilesBitForBit() {
        for (const int patch : {4, 7, 8, 16}) {
            for (const int atoms : {1, 16, 49, 64, 100, 256}) {
                writeDictionary(dctDictionary(patch, atoms), folder_ / "own.npy", true);
                QCOMPARE(readDictionary(folder_ / "own.npy"), dctDictionary(patch, atoms));
            }
        }
    }

    void readsEveryTypeAndOrder() {
        const Dictionary dictionary = dctDictionary(8, 70);
        std::string doubles = pixelAfterPixel<double>(dictionary);
        QCOMPARE(read(npy("<f4", true, "64, 70", atomAfterAtom(dictionary))), dictionary);
        QCOMPARE(read(npy("<f8", false, "64, 70", doubles)), dictionary);
        for (auto value = doubles.begin(); value != doubles.end(); value += 8) {
            std::reverse(value, value + 8);
        }
        QCOMPARE(read(npy(">f8", false, "64, 70", doubles)), dictionary);
    }

    void addsTheConstantAtom() {
        QCOMPARE(read(npy("<f4", true, "64, 63", atomAfterAtom(dctBasis(8), 1))), dctBasis(8));

        std::vector<float> spike(16);
        spike[3] = 2;
        const Dictionary centred = read(npy("<f4", true, "16, 1", bytesOf(spike)));
        QCOMPARE(centred.atomCount(), 2);
        QCOMPARE(centred.atom(0)[5], 0.25F);
        QCOMPARE(centred.atom(1)[3], std::sqrt(15.0F / 16));
        QCOMPARE(centred.atom(1)[0], -std::sqrt(1.0F / 240));
    }

    void recognisesAtomsInRows() {
        for (const int atoms : {30, 64, 100, 256}) {
            const Dictionary dictionary = dctDictionary(8, atoms);
            QCOMPARE(read(npy("<f4", false, std::to_string(atoms) + ", 64", atomAfterAtom(dictionary))), dictionary);
        }
        VERIFY_MENTIONS(refusal(npy("<f4", false, "256, 64", atomAfterAtom(dctDictionary(8, 256), 0, 3))), "rows");
        VERIFY_MENTIONS(refusal(npy("<f4", false, "64, 4", bytesOf(std::vector(256, 0.5F)))), "rows");
    }

    void namesTheDamage() {
        const std::string data = atomAfterAtom(dctBasis(4));
        VERIFY_MENTIONS(refusal(""), "d.npy: the file is empty");
        VERIFY_MENTIONS(refusal("some text"), "not a NumPy");
        VERIFY_MENTIONS(refusal(npy("<f4", true, "16, 16", data.substr(1))), "truncated");
        VERIFY_MENTIONS(refusal(npy("<f8", true, "999999999, 999999999", data)), "truncated");
        VERIFY_MENTIONS(refusal(npy("<c8", true, "16, 8", data)), "float64 or integers");
        VERIFY_MENTIONS(refusal(npy("<f4", true, "16, 4, 4", data)), "two dimensions");
        VERIFY_MENTIONS(refusal(npy("<f4", true, "16, 0", "")), "empty");
        VERIFY_MENTIONS(refusal(npy("<f4", true, "16, 1", bytesOf(std::vector(16, NAN)))), "not finite");
        VERIFY_MENTIONS(refusal(npy("<f4", true, "16, 1", bytesOf(std::vector(16, 0.0F)))), "zero");
        VERIFY_MENTIONS(refusal(npy("<f4", true, "400, 1", bytesOf(std::vector(400, 0.05F)))), "4×4 to 16×16");
        const std::string tooMany = atomAfterAtom(dctDictionary(4, maxAtoms)) + data.substr(64, 64);
        VERIFY_MENTIONS(refusal(npy("<f4", true, "16, 16385", tooMany)), "limit is 16384");
    }

    void randomDamageGivesAnErrorOrUnitAtoms() {
        const ScratchFolder folder;
        std::mt19937 random(1);
        for (const char* name : {"d.npy", "d.mat"}) {
            writeDictionary(dctBasis(4), folder / name);
            const std::string whole = contents(folder / name);
            for (int trial = 0; trial < 1500; ++trial) {
                std::string bytes = whole.substr(0, trial % 8 == 0 ? 1 + random() % whole.size() : whole.size());
                for (int change = 0; change <= trial % 4; ++change) {
                    bytes[random() % std::min<std::size_t>(200, bytes.size())] = static_cast<char>(random());
                }
                std::ofstream(folder / name, std::ios::binary) << bytes;
                try {
                    const Dictionary dictionary = readDictionary(folder / name);
                    const auto atom = dictionary.atom(dictionary.atomCount() - 1);
                    QVERIFY(std::abs(std::inner_product(atom.begin(), atom.end(), atom.begin(), 0.0) - 1) < 1e-4);
                } catch (const Error& error) {
                    VERIFY_MENTIONS(std::string(error.what()), name);
                }
            }
        }
    }
};

QTEST_APPLESS_MAIN(DictionaryFileTest)
#include "dictionary_file_test.moc"
