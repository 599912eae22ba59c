; A small vertex in the forms that clang writes, for the rewriter's tests.

%class.Sample = type <{ %"class.poplar::InOut", half, [2 x i8] }>
%"class.poplar::InOut" = type { i32 }
%struct.Pair = type { float, [2 x float] }

@_ZL5table = internal constant [2 x float] [float 1.500000e+00, float 0x3FB99999A0000000], align 4
@_ZL4last = internal global { ptr, ptr } { ptr getelementptr (i8, ptr @_ZL5table, i64 4), ptr @_Z5firstP4Pair }, align 8
@.str = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1

define linkonce_odr noundef zeroext i1 @_ZN6Sample7computeEj(ptr noundef nonnull align 4 dereferenceable(6) %0, i32 noundef %1) #0 comdat align 2 !dbg !20 {
  %3 = alloca i32, align 4
  %4 = alloca %struct.Pair, align 4
  %5 = alloca ptr, align 8
  store i32 %1, ptr %3, align 4
    #dbg_declare(ptr %3, !9, !DIExpression(), !21)
  %6 = call i32 @__vertex_region(ptr noundef %0), !dbg !21
  %7 = call ptr @__vertex_begin(i32 noundef %6), !dbg !21
  store ptr %7, ptr %5, align 8, !dbg !21
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %4, ptr align 4 @_ZL5table, i64 8, i1 false), !dbg !21
  br label %8, !dbg !21

8:                                                ; preds = %11, %2
  %9 = load i32, ptr %3, align 4, !dbg !21
  %10 = icmp ult i32 %9, 12, !dbg !21
  br i1 %10, label %11, label %23, !dbg !21

11:                                               ; preds = %8
  %12 = getelementptr inbounds %class.Sample, ptr %0, i32 0, i32 1, !dbg !22
  %13 = load half, ptr %12, align 4, !dbg !22
  %14 = load ptr, ptr %5, align 8, !dbg !22
  %15 = getelementptr inbounds half, ptr %14, i32 %9, !dbg !22
  %16 = load half, ptr %15, align 2, !dbg !22
  %17 = fdiv half %16, %13, !dbg !22
  %18 = insertelement <2 x half> <half 0xH3C00, half poison>, half %17, i32 1, !dbg !22
  store <2 x half> %18, ptr %15, align 4, !dbg !22
  %19 = load ptr, ptr getelementptr inbounds ({ ptr, ptr }, ptr @_ZL4last, i32 0, i32 1), align 8, !dbg !22
  %20 = call noundef float %19(ptr noundef byval(%struct.Pair) align 8 %4), !dbg !22
  %21 = fptosi float %20 to i32, !dbg !22
  %22 = add nsw i32 %9, %21, !dbg !22
  store i32 %22, ptr %3, align 4, !dbg !22
  switch i32 %22, label %8 [
    i32 -1, label %23
  ], !dbg !22

23:                                               ; preds = %11, %8
  %24 = phi i1 [ true, %8 ], [ false, %11 ]
  %25 = sdiv i32 7, %9, !dbg !21
  %26 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %25), !dbg !21
  ret i1 %24, !dbg !21
}

define dso_local noundef float @_Z5firstP4Pair(ptr noundef byval(%struct.Pair) align 8 %0) #0 {
  %2 = load float, ptr %0, align 8
  %3 = call float @llvm.sqrt.f32(float %2)
  %4 = call float @expf(float noundef %3) #3
  ret float %4
}

!0 = !DIFile(filename: "sample.cpp", directory: ".")
!1 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "Sample", file: !0, line: 3, size: 64, elements: !2)
!2 = !{!3, !6, !10, !11}
!3 = !DIDerivedType(tag: DW_TAG_inheritance, scope: !1, baseType: !4, extraData: i32 0)
!4 = !DICompositeType(tag: DW_TAG_class_type, name: "MultiVertex", scope: !5, size: 8)
!5 = !DINamespace(name: "poplar", scope: null)
!6 = !DIDerivedType(tag: DW_TAG_member, name: "x", scope: !1, file: !0, line: 5, baseType: !7, size: 32)
!7 = !DICompositeType(tag: DW_TAG_class_type, name: "InOut<__fp16>", scope: !5, size: 32, templateParams: !8)
!8 = !{!16}
!9 = !DIBasicType(name: "__fp16", size: 16, encoding: DW_ATE_float)
!10 = !DIDerivedType(tag: DW_TAG_member, name: "by", scope: !1, file: !0, line: 6, baseType: !9, size: 16, offset: 32)
!11 = !DISubprogram(name: "compute", linkageName: "_ZN6Sample7computeEj", scope: !1, file: !0, line: 7, type: !12)
!12 = !DISubroutineType(types: !13)
!13 = !{!14, !1, !15}
!14 = !DIBasicType(name: "bool", size: 8, encoding: DW_ATE_boolean)
!15 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!16 = !DITemplateTypeParameter(name: "T", type: !9)
!20 = distinct !DISubprogram(name: "compute", scope: !1, file: !0, line: 7, type: !12, declaration: !11)
!21 = !DILocation(line: 8, column: 5, scope: !20)
!22 = !DILocation(line: 9, column: 12, scope: !20)
