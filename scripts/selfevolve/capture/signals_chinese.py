"""Chinese word classes and the sentence shapes of each signal. The notation is in signals_shapes."""

from __future__ import annotations

SIMPLIFIED = str.maketrans(
    "對錯這個後說讓沒麼嗎別請記總遠應該寫謝讚歡習慣預設認為還來時間刪開從現幫給夠會議們聽剛厲統將語專動妳您",
    "对错这个后说让没么吗别请记总远应该写谢赞欢习惯预设认为还来时间删开从现帮给够会议们听刚厉统将语专动你你",
)
OPENERS = frozenset("嗯哦啊呃唉哎诶喂哇额噢呀,")

CLASSES = {
    "ASKS": "? 吗 呢 是不是 对不对 有没有 是否 会不会 能不能 怎么 如何 为什么 哪",
    "IF": "如果 要是 假如 万一 若",
    "END": ". , 啊 呀 啦 了 吧 哦 哈 的",
    "OTHERS": "他 她 同事 客户 老板 领导 用户 别人",
    "DO": "写 做 改 搞 弄 算 记 看 理解 用 放 删 选 填 翻译 翻 译 拼 说 读 找 发 打 标 传 调 配 抄 数 听 认 连 装 画 "
    "排 加 设",
    "ASTRAY": "错 反 混 偏 岔 串 漏 砸 坏 乱 歪",
    "HENCEFORTH": "以后 今后 往后 从现在起 从现在开始 从今 下次 下回 从此 将来 后续都 之后都 接下来都",
    "ORDER": "都 一律 统一 请 要 别 不要 不用 记得 先 必须 务必 用 只 默认 不许 不准 直接 就 给我 叫我 注意 尽量 少 "
    "得 按 保持 改用 提醒我",
    "MUST": "都要 都得 都先 都请 记得 都给我 都用 都必须 都别 都不要 一律 务必 就提醒 要先 都加 都带 都附 都按 都跟我",
    "LATER": "再说 再聊 可能 也许 打算 有空 再看 再做 再弄 要做的",
    "LIKE": "喜欢 习惯 偏好 倾向 偏爱 不喜欢 讨厌 不习惯",
    "SLIP": "漏 忘了 忘记 忘加 遗漏 忽略了 误解 误会 误删 没按 没有按 没有处理 没有考虑 没理解 没看 没听 没改 没加 "
    "没考虑 没处理 没懂 没明白 少了 少写 少算 多算 多写 多删 多加 瞎 乱 编的 编造 擅自 只改了 只做了 只写了 搞挂 弄丢 "
    "弄没",
    "CHECK": "看看 检查 看一下 看下 查一 查查 查下 排查",
    "SAID": "说的是 要的是 问的是 指的是 说过 说了 让你 是让你 的意思是 是说 是要 想要的是 强调过 告诉过你 跟你说过",
    "ALWAYS": "一律 永远 始终 总是 一概 任何时候 无论何时 任何情况",
    "ONCE": "这次 这回 今天 暂时 先别 先不 本次",
    "OUTPUT": "回答 回复 解释 注释 提交信息 总结 邮件 周报 输出",
    "TOOL": "你 助手 这个工具 你们",
    "CAN": "能 可以 支持 能够 会 有",
    "ABILITY": "功能 能力 模式 插件 选项 入口 集成",
    "GOOD": "棒 赞 漂亮 厉害 完美 优秀 给力 靠谱 精彩 到位 专业 牛 出色 不错 优雅 清楚 清晰 满意 贴心 地道 透彻 高效 "
    "好用 有用 有帮助 惊艳 细致 周到 强 妙 省心 聪明 明白",
    "VERY": "很 真 太 非常 特别 超 挺 相当 好 真是 超级 十分 够 蛮 贼",
    "WANT": "要 希望 想 帮我 请 需要 怎么 如何 让 写一 得更",
}

FEATURE_REQUEST = """
IF|希望 ~3 TOOL ~4 CAN ... 就好|多好|更好|就方便|方便多|就完美|就太|省事|就更|会很
    要是你能看视频就好了。
TOOL ~2 什么时候|啥时候|何时|几时 ~2 能|可以|支持|会|有 - 完|做好|给我|弄好|改好
    你什么时候能支持语音？
给 TOOL|你自己 ~2 加|增加|添加|做 ... ABILITY
    给你加个日历功能吧。
"""

PREFERENCE = """
EDGE [请|你|那|麻烦|记住|记得|我希望|希望你|我们|咱们] [你] HENCEFORTH ... ORDER - ASKS|LATER
    以后先问我。
每次|每当|每回|凡是|但凡|只要|所有|任何 ... MUST - ASKS|ONCE|报错|把所有|很久|好久|很慢|分钟
    每次发布之前都要先备份。
ALWAYS ~2 不要|别|不许|不准|用|要|先|使用|不能|保持|给|写|按|放|都|以|加 - ASKS|ONCE|总是|页面|按钮
    永远不要直接改线上的数据。
我 [个人|一般|比较|还是|一向|向来|平时|通常] [更|比较] LIKE !这|那|你这|第|你的|上 - ASKS|ONCE|推荐
    我更喜欢简短的回答。
OUTPUT ~3 都|一律|统一|尽量|默认 ~1 用|要|写|简|别|不要|控制|保持 - ONCE|ASKS|把
    注释统一用英文。
- OTHERS ~2 说|要求
    老板说，以后都要用新模板。
"""

CORRECTION = """
EDGE [这|那|你|这样|这个|还是|完全|都|全|根本] [也|就|都|又] 不对|错了|不正确|不太对|错啦 !的话|称|外|应 - ASKS|IF
    不对，应该用 pnpm。
不是 ~2 这个|那个|这样|这么|这种|那样|这意思|那里|这里 - 是不是|IF|吗|问题
    不是这个文件。
是|用|在|要|叫 ... , [而] 不是 - ASKS|IF|不是很|不是太|不是特别
    是周三，不是周四。
你 ~12 DO ASTRAY !误|别|题|觉|馈|合|好 - IF|有没有|是否|没 DO 错|别|不要
    你把日期写错一位。
EDGE ~6 DO ASTRAY 了|啦 - IF|我|OTHERS|有没有|是不是|哪
    日期填错了。
你 ~9 DO 成 ... 了 - IF|完成|生成|GOOD|你把 ... 吧
    你把名字写成地址了。
你 ~9 SLIP - IF|有没有|别忘|不要|CHECK
    你漏了最后一行。
我 [刚才|之前|明明|都|已经|早就|刚|前面] [就] SAID - IF
    我说的是测试环境。
- 我 [刚才|之前|自己] DO ASTRAY
    不对，我刚才说错了。
"""

PRAISE = """
EDGE [真|太|很|好|非常|超|真是|挺|相当] [太] GOOD [GOOD] END|极了 - 清楚|明白|清晰
    太棒了！
得|的 VERY 好|GOOD END|用 - WANT
    新的排版变得很好用。
DO|干|讲|解释|总结|分析|处理 得 [VERY] [VERY] GOOD|好 - WANT
    干得漂亮。
你|这|那|效果|结果|思路|方案 ~9 VERY [VERY] GOOD|好 END - WANT|我们|天气|OTHERS
    这个方案很靠谱。
- ASKS|IF|但是|不过|可是|但
    太棒了，但是先别发。
"""

RULES = {"feature_request": FEATURE_REQUEST, "preference": PREFERENCE, "correction": CORRECTION, "praise": PRAISE}


def normalize(tokens: list[str]) -> list[str]:
    """Use simplified characters, and drop the interjections that open a sentence."""
    kept: list[str] = []
    for token in tokens:
        if token not in OPENERS or kept[-1] != ".":
            kept.append(token.translate(SIMPLIFIED))
    return kept
