// RUN: mie-lsp check --fix - < %s | grep -v '^;' | filecheck %s

// CHECK: func.func @pick(%m: memref<4*4*f32>, %i: index, %j: index) -> f32 {
// CHECK-NEXT: %less = arith.cmpi slt %i, %j : index
// CHECK-NEXT: cf.br-cond %less, ^load(%i: index, %j: index), ^load(%j: index, %i: index)
// CHECK: func.return %x : f32
func.func private @pick(%m: memref<4x4xf32>, %i: index, %j: index) -> f32 {
  %less = arith.cmpi slt, %i, %j : index
  cf.cond_br %less, ^load(%i, %j : index, index), ^load(%j, %i : index, index)
^load(%row: index, %column: index):
  %x = memref.load %m[%row, %column] : memref<4x4xf32>
  return %x : f32
}
