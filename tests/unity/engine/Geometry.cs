// Checked against UnityCsReference, branches 2022.3 and 6000.0: Runtime/Export/Math and Runtime/Export/Geometry.
using System;

namespace UnityEngine
{
    public partial struct Vector2
    {
        public float x, y;

        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public partial struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public partial struct Vector4
    {
        public float x, y, z, w;

        public Vector4(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);

        public float this[int index]
        {
            get => index switch { 0 => x, 1 => y, 2 => z, 3 => w, _ => throw new IndexOutOfRangeException() };
            set => (x, y, z, w) = (index == 0 ? value : x, index == 1 ? value : y, index == 2 ? value : z, index == 3 ? value : w);
        }
    }

    public partial struct Rect
    {
        public Rect(float x, float y, float width, float height) => (this.x, this.y, this.width, this.height) = (x, y, width, height);

        public float x { get; set; }
        public float y { get; set; }
        public float width { get; set; }
        public float height { get; set; }
    }

    public partial struct RectInt
    {
        public RectInt(int xMin, int yMin, int width, int height) => (x, y, this.width, this.height) = (xMin, yMin, width, height);

        public int x { get; set; }
        public int y { get; set; }
        public int width { get; set; }
        public int height { get; set; }
    }

    public partial struct Color
    {
        public float r, g, b, a;

        public Color(float r, float g, float b, float a = 1) => (this.r, this.g, this.b, this.a) = (r, g, b, a);

        public static Color white => new Color(1, 1, 1);
        public static Color black => new Color(0, 0, 0);
        public static Color red => new Color(1, 0, 0);
        public static Color green => new Color(0, 1, 0);
        public static Color blue => new Color(0, 0, 1);

        public Color linear => new Color(Decode(r), Decode(g), Decode(b), a);

        static float Decode(float value) => value <= 0.04045f ? value / 12.92f : MathF.Pow((value + 0.055f) / 1.055f, 2.4f);
    }

    public partial struct Color32
    {
        public byte r, g, b, a;

        public Color32(byte r, byte g, byte b, byte a) => (this.r, this.g, this.b, this.a) = (r, g, b, a);
    }

    public partial struct Quaternion
    {
        internal Matrix4x4 Turn;

        // About z, then x, then y.
        public static Quaternion Euler(float x, float y, float z) => new Quaternion { Turn = About(2, 0, y) * About(1, 2, x) * About(0, 1, z) };

        // Turns one axis towards another.
        static Matrix4x4 About(int from, int to, float degrees)
        {
            Matrix4x4 turn = Matrix4x4.identity;
            turn[from, from] = turn[to, to] = MathF.Cos(degrees * MathF.PI / 180);
            turn[from, to] = -(turn[to, from] = MathF.Sin(degrees * MathF.PI / 180));
            return turn;
        }
    }

    public partial struct Matrix4x4
    {
        Vector4 _column0, _column1, _column2, _column3;

        public Matrix4x4(Vector4 column0, Vector4 column1, Vector4 column2, Vector4 column3) =>
            (_column0, _column1, _column2, _column3) = (column0, column1, column2, column3);

        public static Matrix4x4 identity => Scale(new Vector3(1, 1, 1));

        public float this[int row, int column]
        {
            get => (column == 0 ? _column0 : column == 1 ? _column1 : column == 2 ? _column2 : _column3)[row];
            set => (column == 0 ? ref _column0 : ref column == 1 ? ref _column1 : ref column == 2 ? ref _column2 : ref _column3)[row] = value;
        }

        public Matrix4x4 transpose => new Matrix4x4(GetRow(0), GetRow(1), GetRow(2), GetRow(3));

        public static Matrix4x4 operator *(Matrix4x4 lhs, Matrix4x4 rhs) =>
            new Matrix4x4(lhs * rhs._column0, lhs * rhs._column1, lhs * rhs._column2, lhs * rhs._column3);

        public static Vector4 operator *(Matrix4x4 lhs, Vector4 vector)
        {
            Vector4 product = default;
            for (int i = 0; i < 16; i++)
                product[i / 4] += lhs[i / 4, i % 4] * vector[i % 4];
            return product;
        }

        public static Matrix4x4 Scale(Vector3 vector) =>
            new Matrix4x4(new Vector4(vector.x, 0, 0, 0), new Vector4(0, vector.y, 0, 0), new Vector4(0, 0, vector.z, 0), new Vector4(0, 0, 0, 1));

        public static Matrix4x4 Translate(Vector3 vector)
        {
            Matrix4x4 move = identity;
            move._column3 = new Vector4(vector.x, vector.y, vector.z, 1);
            return move;
        }

        // OpenGL's, with depth from -1 to 1.
        public static Matrix4x4 Perspective(float fov, float aspect, float zNear, float zFar)
        {
            float scale = 1 / MathF.Tan(fov * MathF.PI / 360), depth = zNear - zFar;
            return new Matrix4x4(new Vector4(scale / aspect, 0, 0, 0), new Vector4(0, scale, 0, 0),
                new Vector4(0, 0, (zFar + zNear) / depth, -1), new Vector4(0, 0, 2 * zFar * zNear / depth, 0));
        }

        public Vector4 GetRow(int index) => new Vector4(_column0[index], _column1[index], _column2[index], _column3[index]);

        public Vector3 MultiplyPoint3x4(Vector3 point)
        {
            Vector4 product = this * new Vector4(point.x, point.y, point.z, 1);
            return new Vector3(product.x, product.y, product.z);
        }
    }
}
