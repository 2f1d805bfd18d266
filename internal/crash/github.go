package crash

// In the coordinator, around what it does on GitHub.
const (
	BeforePush      Point = "before-push"
	AfterPush       Point = "after-push" // and before the pull request is opened
	AfterOpen       Point = "after-open"
	BeforeReply     Point = "before-reply"
	AfterReply      Point = "after-reply"
	BeforePullMerge Point = "before-pull-merge"
	AfterPullMerge  Point = "after-pull-merge"
)
