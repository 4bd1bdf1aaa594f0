/** Prints what ImageJ's own reader finds in each file: size, labels, lookup table and pixels. */
public class ReadWithImageJ {
    public static void main(String[] files) {
        for (String file : files) {
            ij.ImagePlus image = new ij.io.Opener().openImage(file);
            ij.ImageStack stack = image.getStack();
            StringBuilder line = new StringBuilder(java.util.Arrays.toString(image.getDimensions()));
            line.append(" table " + image.getProcessor().isColorLut());
            for (int plane = 1; plane <= stack.getSize(); plane++) {
                line.append(" " + stack.getSliceLabel(plane) + " ");
                line.append(java.util.Arrays.deepHashCode(stack.getProcessor(plane).getFloatArray()));
            }
            System.out.println(line);
        }
    }
}
