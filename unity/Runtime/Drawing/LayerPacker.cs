using System;
using Lookback.Native;
using UnityEngine;

namespace Lookback
{
    // Turns layers into the library's, in buffers that only grow.
    sealed unsafe class LayerPacker
    {
        // From X to the end of Color.
        const int BoxFloats = 13;

        // Until Set(), a layer's Text and Vertices are one more than a place in these buffers.
        PackedLayer[] _layers = new PackedLayer[8], _pinned = Array.Empty<PackedLayer>();
        PackedVertex[] _vertices = Array.Empty<PackedVertex>();
        byte[] _text = Array.Empty<byte>();
        int _vertexCount, _textBytes;

        public int Count { get; private set; }

        public static PackedLayer Redaction(Rect shares, Color color)
        {
            var box = new PackedLayer
            {
                StructSize = (uint)sizeof(PackedLayer),
                Shape = LayerShape.Redaction,
                Unit = LayerUnit.Shares,
                X = shares.x,
                Y = shares.y,
                Width = shares.width,
                Height = shares.height,
            };
            // No colour may be a reason to refuse it.
            Put(box.Color, color.r > 0 ? Math.Min(color.r, 1) : 0, color.g > 0 ? Math.Min(color.g, 1) : 0, color.b > 0 ? Math.Min(color.b, 1) : 0, 1);
            return box;
        }

        // All that a redaction has, and what every layer has.
        public static PackedLayer Box(Layer layer)
        {
            var box = new PackedLayer
            {
                StructSize = (uint)sizeof(PackedLayer),
                Shape = layer.Shape,
                Unit = layer.Unit,
                X = layer.Position.x,
                Y = layer.Position.y,
                Width = layer.Size.x,
                Height = layer.Size.y,
                Rotation = layer.Rotation % 360 * (MathF.PI / 180),
            };
            (box.Anchor[0], box.Anchor[1], box.Pivot[0], box.Pivot[1]) = (layer.Anchor.x, layer.Anchor.y, layer.Pivot.x, layer.Pivot.y);
            Put(box.Color, layer.Color.r, layer.Color.g, layer.Color.b, layer.Color.a);
            return box;
        }

        public static bool AreSameBox(PackedLayer a, PackedLayer b) =>
            a.Unit == b.Unit && new ReadOnlySpan<float>(&a.X, BoxFloats).SequenceEqual(new ReadOnlySpan<float>(&b.X, BoxFloats));

        public void Clear() => Count = _vertexCount = _textBytes = 0;

        public void Add(in PackedLayer layer)
        {
            Reserve(ref _layers, Count + 1);
            _layers[Count++] = layer;
        }

        // `texture` is its place among those that are lent, from 1, or zero.
        public void Add(Layer layer, uint texture)
        {
            PackedLayer packed = Box(layer);
            if (layer.Shape != LayerShape.Redaction)
            {
                packed.Flags = (layer.Nearest ? LayerFlags.Nearest : 0) | (layer.MapToScreen ? LayerFlags.MapToScreen : 0) | (layer.Lit ? LayerFlags.Lit : 0);
                packed.Texture = texture;
                packed.Image = texture == 0 && layer.Image != null ? layer.Image.Handle : default;
                packed.NormalMap = layer.NormalMap?.Handle ?? default;
                (packed.Sides, packed.Ambient, packed.Bevel) = ((uint)Math.Max(layer.Sides, 0), layer.Ambient, layer.Bevel);
                Put(packed.Crop, layer.Crop.x, layer.Crop.y, layer.Crop.x + layer.Crop.width, layer.Crop.y + layer.Crop.height);
                if (texture == 0 && layer.Image == null && !string.IsNullOrEmpty(layer.Text))
                    AddText(ref packed, layer);
                if (layer.Shape == LayerShape.Triangles)
                    AddVertices(ref packed, layer);
            }
            Add(packed);
        }

        public Result Set(IntPtr overlay)
        {
            Reserve(ref _pinned, Count);
            fixed (PackedLayer* all = _pinned)
            fixed (PackedVertex* firstVertex = _vertices)
            fixed (byte* firstByte = _text)
            {
                for (int i = 0; i < Count; i++)
                {
                    all[i] = _layers[i];
                    if (all[i].Text != default)
                        all[i].Text = (IntPtr)(firstByte + (int)all[i].Text - 1);
                    if (all[i].Vertices != default)
                        all[i].Vertices = (IntPtr)(firstVertex + (int)all[i].Vertices - 1);
                }
                return Library.lookback_overlay_set(overlay, all, (uint)Count);
            }
        }

        void AddText(ref PackedLayer packed, Layer layer)
        {
            int size = (int)Math.Min(3L * layer.Text.Length + 8, Utf8.NoteBytes);
            Reserve(ref _text, _textBytes + size);
            fixed (byte* place = &_text[_textBytes])
                Utf8.Write(layer.Text, place, size);
            (packed.Text, packed.Font, packed.TextSize) = ((IntPtr)(_textBytes + 1), layer.Font?.Handle ?? default, layer.TextSize);
            _textBytes += size;
        }

        void AddVertices(ref PackedLayer packed, Layer layer)
        {
            // One triangle too many is enough to be refused.
            int count = Math.Min(layer.Vertices.Count, 3 * (Library.MaxTriangles + 1));
            Reserve(ref _vertices, _vertexCount + count);
            (packed.Vertices, packed.VertexCount) = ((IntPtr)(_vertexCount + 1), (uint)count);
            for (int i = 0; i < count; i++)
            {
                LayerVertex given = layer.Vertices[i];
                var vertex = new PackedVertex { X = given.Position.x, Y = given.Position.y, U = given.UV.x, V = given.UV.y };
                Put(vertex.Color, given.Color.r, given.Color.g, given.Color.b, given.Color.a);
                (vertex.Normal[0], vertex.Normal[1], vertex.Normal[2]) = (given.Normal.x, given.Normal.y, given.Normal.z);
                _vertices[_vertexCount++] = vertex;
            }
        }

        static void Put(float* four, float x, float y, float z, float w) => (four[0], four[1], four[2], four[3]) = (x, y, z, w);

        static void Reserve<T>(ref T[] array, int count)
        {
            if (array.Length < count)
                Array.Resize(ref array, Math.Max(count, 2 * array.Length));
        }
    }
}
