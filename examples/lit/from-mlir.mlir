// RUN: mie-lsp check --fix - < %s | filecheck %s

// CHECK-LABEL: {{^}}func.func @pick(
// CHECK-SAME:  [[ARG_0:%[-.[:alnum:]_]+]]: memref<4*4*f32>, [[ARG_1:%[-.[:alnum:]_]+]]: index, [[ARG_2:%[-.[:alnum:]_]+]]: index) -> f32 {
// CHECK-NEXT:    [[VAL_0:%.+]] = arith.cmpi slt [[ARG_1]], [[ARG_2]] : index
// CHECK-NEXT:    cf.br-cond [[VAL_0]], [[BB_0:\^[-.[:alnum:]_]+]]([[ARG_1]]: index, [[ARG_2]]: index), [[BB_0]]([[ARG_2]]: index, [[ARG_1]]: index)
// CHECK-NEXT:  [[BB_0]]([[ARG_3:%[-.[:alnum:]_]+]]: index, [[ARG_4:%[-.[:alnum:]_]+]]: index):
// CHECK-NEXT:    [[VAL_1:%.+]] = memref.load [[ARG_0]]{{\[}}[[ARG_3]], [[ARG_4]]] : memref<4*4*f32>
// CHECK-NEXT:    func.return [[VAL_1]] : f32
// CHECK-NEXT:  }
func.func private @pick(%m: memref<4x4xf32>, %i: index, %j: index) -> f32 {
  %less = arith.cmpi slt, %i, %j : index
  cf.cond_br %less, ^load(%i, %j : index, index), ^load(%j, %i : index, index)
^load(%row: index, %column: index):
  %x = memref.load %m[%row, %column] : memref<4x4xf32>
  return %x : f32
}
