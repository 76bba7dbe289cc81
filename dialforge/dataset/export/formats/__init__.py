"""The table of export formats. To add one, subclass `ExportFormat` in a module here, and give it a line below.

The command's help is made from this table, so this module imports nothing.
"""

# The name that `--format` takes, and "module:Class" within this package.
EXPORT_FORMATS = {
    "trl": "trl:TrlFormat",
    "llama-factory": "llama_factory:LlamaFactoryFormat",
    "ms-swift": "ms_swift:MsSwiftFormat",
    "verl": "verl:VerlFormat",
    "easyr1": "easyr1:EasyR1Format",
    "jsonl": "jsonl:JsonLinesFormat",
    "imagefolder": "imagefolder:ImageFolderFormat",
    "coco": "coco:CocoFormat",
    "yolo": "yolo:YoloFormat",
    "yolo-pose": "yolo:YoloPoseFormat",
    "yolo-seg": "yolo:YoloSegmentFormat",
    "webdataset": "webdataset:WebDatasetFormat",
}
