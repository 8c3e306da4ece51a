"""How ordinary a word is. A store of three lessons cannot tell that "write" says less than "rebase"."""

# Found in requests and remarks on any subject.
EVERYWHERE = """
able across actually add afterwards ago ahead almost alone along already alright always another answer anybody anyone
anything anyway around ask avoid away back bad become behind beside best better big bit bring call came care case
cause certain change check come confirm continue cool correct couple course create current day different done easy
eight end enough even every everybody everyone everything exactly example explain fact fail far feel find fine finish
first five fix follow forty four full give go good great guess half happen hello help hey hi hmm hold hundred idea
include inside instead keep kind know last later least leave left less let like little long look lot make many matter
maybe mean mind minute miss moment morning need never new next nice nine nobody nothing often old one onto outside
part per perfect perhaps person pick place plain point possible pretty probably problem proceed put question quick
quite rather read ready real reason right run said say sec second see seem sense set seven several short show simple
since six small somebody someone something sometimes soon sorry sound start step still stop stuff suggest sure take
talk tell ten thank thing think third though thousand three time today together tomorrow toward try turn twelve twenty
two understand unless use user usual via wait want way week well whatever whole without wonder work write wrong year
yesterday zero
一下 一个 一些 一点 一直 一次 一起 一样 一份 一条 一张 一遍 一定 这个 那个 这些 那些 这样 那样 这里 这次 这是 这份
这张 什么 怎么 为什 怎样 如何 哪些 哪个 多少 是不 不是 是否 有没 没有 可以 可能 能不 不能 不要 不用 不会 不到 不对
不同 应该 需要 帮我 帮忙 给我 我们 你们 他们 我想 我要 自己 大家 别人 请你 请问 麻烦 谢谢 辛苦 你好 继续 知道 明白
觉得 看看 看一 试试 现在 今天 明天 昨天 时候 之前 之后 以后 以前 然后 最后 已经 还是 还有 就是 但是 因为 所以 如果
或者 而且 并且 其他 所有 全部 每个 每次 直接 比较 非常 特别 其实 只有 只是 问题 东西 事情 情况 方法 使用 进行 开始
完成 结果 出来 起来 下来 出去 里面 上面 下面 第一 第二 两个 几个 写个 写一 做一 做个 加个 加一 导致 出现 发现 通过
根据 确认 检查 正常 用户 下一 上一 到底 顺便 一律
"""

# Everyday words, and those of all computer work.
OFTEN = """
accept access account act action address afternoon age agent agree allow amount app appear apply area argument arrive
article available base begin believe block board body book bottom box break build business buy carry catch centre
character child choose city class clean clear click close code collect color command common company compare complete
computer condition connect consider contain content control copy cost count country cover customer cut daily data date
deal decide deep default define depend describe design detail develop direct display document double draft draw drive
drop early eat edit effect empty enter entire entry error evening event exist expect explicit extra face fall family
fast feature field figure file fill final fit flag folder food force forget form format free fresh friday friend front
function future game general generate green ground group grow hand handle hard head hear heavy hide high history hit
home hour house huge implement important improve increase information input interest issue item job join key language
large late lead learn letter level life light limit line link list live load local lose love low machine main manage
mark market match meet member message method middle million mode model monday money month move music name near night
normal note notice number offer office open option order original output page paper party pass past pay picture piece
plan play post power prefer prepare present press price print process produce product program project provide public
pull push raise range rate reach receive recent record red remain remember remove repeat replace report request
require rest result return review room round rule safe saturday save school screen script search section select sell
send separate serve service setting share side sign silent single site size slow source space speak special spend
stand standard state stay store story study style subject summary sunday support switch system target task team term
test text thursday title tool top total touch track train travel treat true tuesday type unit update value version
view visit walk warn watch water wednesday weekend weekly white window word world
文件 数据 代码 项目 内容 信息 系统 功能 时间 工作 处理 修改 添加 增加 创建 生成 设置 更新 运行 执行 显示 打开 读取
写入 发送 保存 选择 查看 整理 支持 默认 错误 失败 成功 记录 名字 名称 方式 部分 地方 公司 同事 客户 朋友 工具 程序
版本 目录 任务 结束 小时 分钟 每天 每周 下周 上周 个月 中文 英文 简单 重新 自动 手动 对方 目标 相关 提供 要求 建议
注意 准备 学习 参数 列表
"""

# Found in about one request in a hundred, or more, of those that people really typed to coding agents.
CODING_OFTEN = """
auto branch claude cli codex com comment commit context core diff doc env exact exit git github http https id json log
manual md merge path pls pr prompt repo resolve session skill spec specific src ts verify workflow workspace
"""

# Found in several in a thousand.
CODING = """
active additional ai api approach architecture artifact assert assistant auth author automatic bar behavior binary bug
bump cache capture changelog chat ci cleanup cmd component config configure conflict correctly coverage creation cursor
db debug decision delete description dev dir directly directory discuss dist dont duplicate eg enable endpoint engine
ensure environment especially etc except execute explicitly extract failure fallback false feat feedback fetch filter
flow focus fully gap gate gh header hook icon ignore image independent index indicator individual info initial inline
install instruction integration intent interactive interface introduce investigate js latest lint logic loop map
markdown mcp mention metadata migration modify module multiple nested node non none object obviously otherwise package
parent parse patch pattern perform permission persist phase pipeline plugin plus pre prefix previous prior progress
properly propose readme rebase reference regression release remote rename render repository research reset response
roadmap root row schema scope security server setup similar skip snippet status strategy string structure subagent suite
summarize tab table tag terminal timeout token tree trigger ui uncommitted url usage util valid variable verification
visible worktree
"""
